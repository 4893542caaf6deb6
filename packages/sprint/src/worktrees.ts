import { isAbsolute, posix, resolve, win32 } from "node:path";
import { readStatus, type SavedWorktree } from "@peaks/git";
import { type Context, exists, findWorkTree, relativePath } from "@peaks/runtime-fs";
import { chooseCheckpoint, type SprintCheckpoint } from "./checkpoints.js";
import { readSprint, type Sprint, type Task } from "./files.js";

export type TaskWorktree = SavedWorktree & { task?: string };

export function usesGit(root: string, { config }: Sprint): boolean {
  return config.git.strategy !== "none" && findWorkTree(root) !== undefined;
}

/** Where a worktree is on this machine, although its path may have been written on another. */
function localPath(root: string, sprint: Sprint, written: string, task?: string): string {
  const path = written.replaceAll("\\", "/");
  if (!win32.isAbsolute(path)) return relativePath(root, path);
  if (isAbsolute(path) && resolve(path) === findWorkTree(root)) return ".";
  const folder = sprint.config.git.worktree_dir ?? ".worktrees";
  const inFolder = posix.basename(posix.dirname(path)) === posix.basename(folder);
  if (!task && !inFolder) return ".";
  const here = isAbsolute(path) && !inFolder && exists(root, posix.dirname(path));
  return relativePath(root, here ? path : `${folder}/${posix.basename(path)}`);
}

/** The task that a checkout belongs to, by its folder or else by its branch. */
export function taskOf(root: string, sprint: Sprint, checkout: SavedWorktree): Task | undefined {
  const byFolder = ({ id, git }: Task): boolean =>
    git.worktree !== undefined && localPath(root, sprint, git.worktree, id) === checkout.path;
  const byBranch = ({ git }: Task): boolean => git.branch === checkout.branch;
  return sprint.backlog.findLast(byFolder) ?? sprint.backlog.findLast(byBranch);
}

/** What a checkpoint says of git, for the verifier. With no worktrees, that is the branch alone. */
export function savedWorktrees(
  ctx: Context,
  sprint: Sprint,
  { git_state }: SprintCheckpoint,
): TaskWorktree[] {
  if (!usesGit(ctx.root, sprint)) return [];
  const { current_branch, head, worktrees } = git_state;
  const known = [...sprint.backlog, ...sprint.archive];
  const branchOf = (name: string | null | undefined): string | null =>
    name === "HEAD" ? null : (name ?? null);
  const mainCheckout = (branch = current_branch, commit = head): TaskWorktree => ({
    path: ".",
    branch: branchOf(branch ?? readStatus(ctx).branch),
    commit,
    clean: true,
  });
  const saved = worktrees.flatMap((entry): TaskWorktree | [] => {
    const task = known.find(({ id, git }) =>
      entry.task ? id === entry.task : git.branch && git.branch === entry.branch,
    );
    const written = entry.path ?? task?.git.worktree;
    if (!written) return [];
    const path = localPath(ctx.root, sprint, written, entry.task);
    if (path === ".") return mainCheckout(entry.branch, entry.last_commit);
    return {
      path,
      branch: branchOf(entry.branch ?? task?.git.branch),
      commit: entry.last_commit,
      clean: entry.clean ?? true,
      delivered: task?.status === "delivered" || task?.git.branch_status === "merged",
      task: entry.task ?? task?.id,
    };
  });
  return saved.length > 0 ? saved : [mainCheckout()];
}

/** The worktrees of a checkpoint: the one given, else the pause's, else the newest. */
export function sprintWorktrees(ctx: Context, file?: string): SavedWorktree[] {
  const sprint = readSprint(ctx.root);
  const { checkpoint } = chooseCheckpoint(ctx.root, sprint.status, file);
  return checkpoint ? savedWorktrees(ctx, sprint, checkpoint) : [];
}
