import type { RequestStatus, Standing, StepId } from "@peaks/gates";
import { closedStanding, standingOf } from "@peaks/gates";
import type { RequestType } from "@peaks/gates/documents";
import type { GitStatus } from "@peaks/git";
import type { Summary } from "@peaks/requests";
import { allRequests, lookAt, openAmong, readSubject, readSummary } from "@peaks/requests";
import { byPriority } from "@peaks/resume";
import type { Context } from "@peaks/runtime-fs";
import { PeaksError } from "@peaks/runtime-fs";
import type { Session } from "@peaks/session";
import { currentSession, isLive, listSessions, readRecord } from "@peaks/session";
import { once } from "@peaks/text";
import type { Health } from "./health.js";
import { orReport } from "./health.js";

export type CardStatus = RequestStatus | "paused" | "damaged";

/** A request at a glance. */
export interface Card extends Pick<Standing, "why" | "repairCycle"> {
  requestId: string;
  sessionId: string;
  /** Present for a request in another checkout of the repository. */
  worktree?: string;
  title: string;
  type: RequestType;
  /** `null` if its files are too damaged to tell. */
  step: StepId | null;
  status: CardStatus;
  updatedAt?: string;
  /** Whether an agent window is at work in its session. */
  live?: boolean;
}

type Place = Pick<Card, "step" | "status" | "why" | "repairCycle">;

function toCard(
  ctx: Context,
  { id, session, title, state }: Summary,
  place: Place,
  health: Health,
): Card {
  const { step, status, why, repairCycle } = place;
  const record =
    step === "done" ? undefined : orReport(health, () => readRecord(ctx.root, session));
  return {
    ...{ requestId: id, sessionId: session.id, title: title.slice(0, 200), type: state.type },
    ...{ step, why, repairCycle, status: record?.pause && status === "active" ? "paused" : status },
    updatedAt: state.updatedAt ? new Date(state.updatedAt).toISOString() : undefined,
    live: (record && isLive(record, ctx.now())) || undefined,
  };
}

interface Cards {
  /** The open ones first, in the order of `resume`. */
  cards: Card[];
  /** The checkout's git status, if it is in a repository. */
  gitStatus(): GitStatus | undefined;
}

/** A card for each request of one checkout, or of some sessions, from one look at its tree. */
export async function readCards(
  ctx: Context,
  health: Health,
  sessions: readonly Session[] = listSessions(ctx.root),
): Promise<Cards> {
  const { root } = ctx;
  const refs = allRequests(root, sessions, (path) =>
    health.push(`${path} is left out, as its request id is not valid.`),
  );
  const open = byPriority(
    openAmong(root, refs),
    orReport(health, () => currentSession(ctx)),
  );
  const openPaths = new Set(open.map(({ paths }) => paths));
  const ended = refs
    .filter(({ paths }) => !openPaths.has(paths))
    .map((ref) => readSummary(root, ref));
  const tree = once(() => lookAt(ctx));

  const placeOf = async (summary: Summary): Promise<Place> => {
    const isOpen = openPaths.has(summary.paths);
    // Most requests of a project have closed, and of those the ledger tells enough.
    if (summary.state.closed && !isOpen)
      return closedStanding(summary.state, summary.state.closed.outcome);
    health.push(...summary.blemishes.map(({ message }) => message));
    try {
      const { request, code } = await readSubject(ctx, summary, { tree: tree() });
      return standingOf(request, code);
    } catch (error) {
      if (!(error instanceof PeaksError)) throw error;
      health.push(error.message);
      return {
        ...(isOpen ? { step: null, status: "damaged" } : { step: "done", status: "unverified" }),
        why: error.message,
      };
    }
  };
  const cards: Card[] = [];
  for (const summary of [...open, ...ended])
    cards.push(toCard(ctx, summary, await placeOf(summary), health));
  return { cards, gitStatus: () => tree()?.status };
}
