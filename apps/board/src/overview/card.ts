import type { RequestStatus, Standing, StepId } from "@peaks/gates";
import { closedStanding, standingOf } from "@peaks/gates";
import type { RequestType } from "@peaks/gates/documents";
import type { GitStatus } from "@peaks/git";
import type { Summary } from "@peaks/requests";
import { allRequests, lookAt, openAmong, readSubject, readSummary } from "@peaks/requests";
import { byPriority } from "@peaks/resume";
import { type Context, orWarn, PeaksError } from "@peaks/runtime-fs";
import { currentSession, isLive, listSessions, readRecord, type Session } from "@peaks/session";
import { type Action, once } from "@peaks/text";
import { next, type PrintedProblem } from "@peaks/workflow";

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

type Progress = Pick<Card, "step" | "status" | "why" | "repairCycle">;

/**
 * A card for each request of one checkout, or of some sessions, from one look at its tree. The open
 * ones come first, in the order of `resume`.
 */
export async function readCards(
  ctx: Context,
  health: string[],
  sessions: readonly Session[] = listSessions(ctx.root),
): Promise<{ cards: Card[]; gitStatus(): GitStatus | undefined }> {
  const { root } = ctx;
  const refs = allRequests(root, sessions, (path) =>
    health.push(`${path} is left out, as its request id is not valid.`),
  );
  const current = orWarn(health, () => currentSession(ctx));
  const open = byPriority(openAmong(root, refs), current);
  const openPaths = new Set(open.map(({ paths }) => paths));
  const ended = refs
    .filter(({ paths }) => !openPaths.has(paths))
    .map((ref) => readSummary(root, ref));
  const tree = once(() => lookAt(ctx));

  const progressOf = async (summary: Summary): Promise<Progress> => {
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
      const why = error.message;
      return isOpen
        ? { step: null, status: "damaged", why }
        : { step: "done", status: "unverified", why };
    }
  };
  const cards: Card[] = [];
  for (const summary of [...open, ...ended]) {
    const { id, session, title, state } = summary;
    const { step, status, why, repairCycle } = await progressOf(summary);
    const record = step === "done" ? undefined : orWarn(health, () => readRecord(root, session));
    cards.push({
      requestId: id,
      sessionId: session.id,
      title: title.slice(0, 200),
      type: state.type,
      step,
      why,
      repairCycle,
      status: record?.pause && status === "active" ? "paused" : status,
      updatedAt: state.updatedAt ? new Date(state.updatedAt).toISOString() : undefined,
      live: (record && isLive(record, ctx.now())) || undefined,
    });
  }
  return { cards, gitStatus: () => tree()?.status };
}

export interface NextStep {
  instruction: string;
  command: string | null;
  /** What `advance` would object to, short of running the checks. */
  problems: PrintedProblem[];
}

/** What `peaks next` says of a card, with a command that runs from the board's own checkout. */
export async function nextStep(checkout: Context, card: Card): Promise<NextStep> {
  const { requestId: rid, sessionId, worktree } = card;
  const aimed = (next?: Action | null): string | null =>
    next ? String(worktree ? next.with("--project", worktree) : next) : null;
  try {
    const { step, problems } = (await next(checkout, { rid, sessionId })).data;
    return { instruction: step.instruction, command: aimed(step.command), problems };
  } catch (error) {
    if (!(error instanceof PeaksError)) throw error;
    return { instruction: error.message, command: aimed(error.nextActions[0]), problems: [] };
  }
}
