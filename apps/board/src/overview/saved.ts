import type { GitStatus, WorktreeVerdict } from "@peaks/git";
import { verifyWorktrees } from "@peaks/git";
import type { Context } from "@peaks/runtime-fs";
import type { Checkpoint, Session } from "@peaks/session";
import { newestCheckpoint } from "@peaks/session";
import type { Health } from "./health.js";
import { orReport } from "./health.js";

type CheckpointView = Pick<
  Checkpoint,
  "path" | "createdAt" | "reason" | "requestId" | "step" | "note" | "currentPlan" | "openQuestions"
>;

export interface Saved {
  /** The newest of each session, the newest first. */
  checkpoints: CheckpointView[];
  /** What has become of the worktrees since the first of those. */
  worktrees: WorktreeVerdict[];
}

const MAX_CHECKPOINTS = 6;

function viewOf(checkpoint: Checkpoint): CheckpointView {
  const { path, createdAt, reason, requestId, step, note, currentPlan, openQuestions } = checkpoint;
  return { path, createdAt, reason, requestId, step, note, currentPlan, openQuestions };
}

/** What these sessions saved last, or what they saved of one request. */
export function readSaved(
  ctx: Context,
  sessions: readonly Session[],
  health: Health,
  { requestId, gitStatus }: { requestId?: string; gitStatus?: () => GitStatus | undefined },
): Saved {
  const belongs = (one: Checkpoint): boolean => !requestId || one.requestId === requestId;
  const newest = sessions
    .flatMap((session) => newestCheckpoint(ctx.root, session, health, belongs) ?? [])
    .sort((a, b) => (a.createdAt < b.createdAt ? 1 : -1));
  const saved = newest[0]?.worktrees;
  return {
    checkpoints: newest.slice(0, MAX_CHECKPOINTS).map(viewOf),
    worktrees: (saved && orReport(health, () => verifyWorktrees(ctx, saved, gitStatus?.()))) ?? [],
  };
}
