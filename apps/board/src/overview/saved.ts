import type { Context } from "@peaks/runtime-fs";
import { type Checkpoint, newestCheckpoint, type Session } from "@peaks/session";
import type { Checkout } from "./checkout.js";

/** A session's newest checkpoint. */
export interface Saved {
  checkout: Checkout;
  session: Session;
  checkpoint: Checkpoint;
}

/** What every session of these checkouts saved last, the newest first. */
export function readSaved(checkouts: readonly Checkout[], health: string[]): Saved[] {
  return checkouts
    .flatMap((checkout) =>
      checkout.sessions().flatMap((session) => {
        const checkpoint = newestCheckpoint(checkout.ctx.root, session, health);
        return checkpoint ? { checkout, session, checkpoint } : [];
      }),
    )
    .sort((a, b) => (a.checkpoint.createdAt < b.checkpoint.createdAt ? 1 : -1));
}

export type CheckpointView = { worktree?: string } & Pick<
  Checkpoint,
  "createdAt" | "reason" | "requestId" | "note" | "currentPlan" | "openQuestions"
>;

export function checkpointView({ checkout: { worktree }, checkpoint }: Saved): CheckpointView {
  const { createdAt, reason, requestId, note, currentPlan, openQuestions } = checkpoint;
  return { worktree, createdAt, reason, requestId, note, currentPlan, openQuestions };
}

export function pauseNote(checkpoint?: Checkpoint): string {
  return checkpoint?.note || "It was paused without a note.";
}

const WEEK_MS = 7 * 24 * 60 * 60_000;

/** What has ended stays on record for good, and would ask for the user for good without this bound. */
export function isRecent(time: string | undefined, { now }: Context): boolean {
  return now().getTime() - Date.parse(time ?? "") < WEEK_MS;
}
