import type { RequestStatus, Standing, StepId } from "@peaks/gates";
import { closedStanding, standingOf } from "@peaks/gates";
import type { RequestType } from "@peaks/gates/documents";
import type { Subject, Summary } from "@peaks/requests";
import { changedSinceClosing, hasEnded, readSubject } from "@peaks/requests";
import { type Context, caught, orAbsent, orWarn, PeaksError } from "@peaks/runtime-fs";
import {
  asWindow,
  type Checkpoint,
  isLive,
  newestCheckpoint,
  readRecord,
  type SessionRecord,
} from "@peaks/session";
import { asksOf } from "@peaks/workflow";
import type { Checkout } from "./checkout.js";
import { pauseNote } from "./saved.js";

export type CardStatus = RequestStatus | "paused" | "damaged" | "lost";

export interface CardTarget {
  requestId: string;
  sessionId: string;
  /** Present for a request in another checkout of the repository. */
  worktree?: string;
}

/** A request at a glance. */
export interface Card extends CardTarget, Pick<Standing, "why" | "repairCycle"> {
  title: string;
  type: RequestType;
  /** `null` if its files are too damaged to tell. */
  step: StepId | null;
  status: CardStatus;
  updatedAt?: string;
  /** The agent window that has an open request, its mode, and whether it is at work. */
  window?: string;
  mode?: string;
  live?: boolean;
  /** One of its checks is running. */
  checking?: boolean;
  /** It has closed, and its files are no longer as it left them. */
  changedSince?: boolean;
}

/** A card with what it was made from. */
export interface Reading {
  card: Card;
  checkout: Checkout;
  summary: Summary;
  record: SessionRecord;
  /** The world as the window that has the request sees it. Its mode decides what the user is asked. */
  owner: Context;
  /** Absent for a request that is damaged, or that has closed and was not read `whole`. */
  subject?: Subject;
  standing?: Standing;
  /** The newest of an open request's session. */
  checkpoint?: Checkpoint;
  asks?: ReturnType<typeof asksOf>;
}

async function judged({ tree }: Checkout, owner: Context, summary: Summary) {
  const subject = await readSubject(owner, summary, { tree: tree() });
  const asks = orAbsent(() => asksOf(owner, subject.request, "advance"));
  return { subject, asks, standing: standingOf(subject.request, subject.code, asks) };
}

/** Reads one request. What is wrong with its files is added to `health`. */
export async function readCard(
  checkout: Checkout,
  summary: Summary,
  health: string[],
  { whole = false }: { whole?: boolean } = {},
): Promise<Reading> {
  const { ctx, worktree } = checkout;
  const { id, session, title, state, blemishes, isCopy } = summary;
  const isOver = hasEnded(ctx.root, summary);
  const record = (isOver ? {} : orWarn(health, () => readRecord(ctx.root, session))) ?? {};
  const owner = asWindow(ctx, record.outerSessionId ?? null);
  // Most requests of a project have closed, and of those the ledger tells enough.
  const found =
    state.closed && isOver && !whole
      ? { standing: closedStanding(state, state.closed.outcome) }
      : await judged(checkout, owner, summary).catch(caught);
  if (!state.closed) health.push(...blemishes.map(({ message }) => message));
  const tree = state.closed && orWarn(health, checkout.tree);
  const card: Card = {
    requestId: id,
    sessionId: session.id,
    worktree,
    title: title.slice(0, 200),
    type: state.type,
    step: isOver ? "done" : null,
    status: isOver ? "unverified" : "damaged",
    updatedAt: state.updatedAt ? new Date(state.updatedAt).toISOString() : undefined,
    changedSince: (tree && changedSinceClosing(tree, summary).length > 0) || undefined,
  };
  const read = { checkout, summary, record, owner };
  if (found instanceof PeaksError) {
    health.push(found.message);
    return { ...read, card: { ...card, why: found.message } };
  }
  const { step, status, why, repairCycle } = found.standing;
  Object.assign(card, { step, status, why, repairCycle });
  if (step === "done") return { ...read, ...found, card };
  const checkpoint = newestCheckpoint(ctx.root, session, []);
  if (isCopy) Object.assign(card, { status: "lost", why: "Only its safety copy is left." });
  else if (record.pause && status === "active")
    Object.assign(card, { status: "paused", why: pauseNote(checkpoint) });
  card.window = record.outerSessionId ?? undefined;
  card.mode = record.mode ?? state.work?.mode ?? undefined;
  card.live = (!isCopy && isLive(record, ctx.now())) || undefined;
  card.checking = ("subject" in found && found.subject.request.isChecking) || undefined;
  return { ...read, ...found, card, checkpoint };
}
