import { actions } from "@peaks/gates";
import { listWorktrees, type Recovery, recoverWorktrees, type SavedWorktree } from "@peaks/git";
import { lostWorktrees } from "@peaks/requests";
import { selectRequest } from "@peaks/resume";
import { type Context, exists, layout, type Report } from "@peaks/runtime-fs";
import { checkpointsOf, namedCheckpoint } from "@peaks/session";
import { uniqueBy } from "@peaks/text";

interface RecoverOptions {
  path?: string;
  checkpoint?: string;
  sessionId?: string;
}

/** The worktrees of the checkpoint that `resume` shows or, for one path, its last record in any. */
function sessionWorktrees(
  ctx: Context,
  { path, checkpoint, sessionId }: RecoverOptions,
): SavedWorktree[] {
  if (checkpoint !== undefined) return namedCheckpoint(ctx.root, checkpoint).checkpoint.worktrees;
  const { primary, current } = selectRequest(ctx, { sessionId });
  const session = primary && !primary.isCopy ? primary.session : current;
  const all = session ? [...checkpointsOf(ctx.root, session)] : [];
  return (path === undefined ? all.slice(0, 1) : all).flatMap(({ worktrees }) => worktrees);
}

/** Recreates the missing worktrees of the latest session and sprint checkpoints, and of open requests. It overwrites and removes nothing. */
export async function recover(
  ctx: Context,
  options: RecoverOptions,
  sprintWorktrees: (checkpoint?: string) => SavedWorktree[],
): Promise<Report<Recovery>> {
  const { checkpoint } = options;
  const ofSprint =
    checkpoint === undefined ? exists(ctx.root, layout.sprint) : /\.ya?ml$/.test(checkpoint);
  const lost = lostWorktrees(ctx.root);
  const saved = [
    ...(checkpoint === undefined ? lost : []),
    ...(ofSprint ? sprintWorktrees(checkpoint) : []),
    ...(ofSprint && checkpoint !== undefined ? [] : sessionWorktrees(ctx, options)),
    // One that is named may have gone before any checkpoint saw it, and git still lists it.
    ...(options.path === undefined ? [] : listWorktrees(ctx))
      .filter(({ present }) => !present)
      .map(({ path, branch }) => ({ path, branch, clean: true })),
  ];
  const distinct = uniqueBy(saved, ({ path }) => path);
  const report = recoverWorktrees(ctx, distinct, options.path);
  const nextActions = lost
    .filter(({ path }) => report.data.recovered.some((each) => each.path === path))
    .map(({ requestId }) => actions.accept(requestId));
  return { ...report, nextActions };
}
