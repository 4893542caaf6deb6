import type { SavedWorktree } from "@peaks/git";
import { commitDirty, readStatus, recordWorktrees } from "@peaks/git";
import type { Context } from "@peaks/runtime-fs";
import { attempt, PeaksError, updateText } from "@peaks/runtime-fs";
import { oneLine } from "@peaks/text";
import type { Task } from "./backlog.js";
import { hasWorktree, markCommitted, sprintTasks } from "./backlog.js";
import type { Sprint } from "./files.js";
import { paths, sprintName } from "./files.js";
import { localPath } from "./worktrees.js";

export interface Commit {
  path: string;
  task?: string;
  commit: string;
}

/** The task that a checkout belongs to, by its folder or else by its branch. */
export function taskOf(root: string, sprint: Sprint, checkout: SavedWorktree): Task | undefined {
  const byFolder = ({ id, git }: Task): boolean =>
    git.worktree !== undefined && localPath(root, sprint, git.worktree, id) === checkout.path;
  const { backlog } = sprint;
  return (
    backlog.findLast(byFolder) ?? backlog.findLast(({ git }) => git.branch === checkout.branch)
  );
}

/** The task being worked on: the current branch's, else one that is under way. */
export function currentTask(sprint: Sprint, branch: string | null | undefined): Task | undefined {
  const tasks = sprintTasks(sprint);
  const underWay = tasks.filter(({ status }) => status === "in-progress" || status === "fixing");
  const onBranch = ({ git }: Task): boolean => Boolean(branch) && git.branch === branch;
  const awaiting = tasks.findLast(({ status }) => status === "review");
  return underWay.find(onBranch) ?? tasks.find(onBranch) ?? underWay[0] ?? awaiting;
}

function message(sprint: Sprint, task: Task | undefined): string {
  const name = sprintName(sprint.status.current_sprint);
  const body = [
    name && `Sprint: ${name}`,
    task && `Task: ${oneLine(task.id)}`,
    "Reason: session pause",
  ];
  const title = oneLine(task?.title ?? task?.id ?? "work in progress");
  return `gse(pause): checkpoint — ${title}\n\n${body.filter(Boolean).join("\n")}\n`;
}

/** Commits the active tasks' worktrees, or the current branch if no task has one. */
export async function commitWork(
  ctx: Context,
  sprint: Sprint,
): Promise<{ commits: Commit[]; refusals: string[] }> {
  const status = readStatus(ctx);
  const targets = sprint.backlog.some(hasWorktree)
    ? recordWorktrees(ctx, status)
        .map((checkout) => ({ path: checkout.path, task: taskOf(ctx.root, sprint, checkout) }))
        .filter(({ task }) => hasWorktree(task))
    : [{ path: ".", task: currentTask(sprint, status.branch) }];
  const commits: Commit[] = [];
  const refusals: string[] = [];
  for (const { path, task } of targets) {
    const commit = attempt(() => commitDirty(ctx, path, message(sprint, task)));
    if (commit instanceof PeaksError) refusals.push(`${path}: ${commit.message}`);
    else if (commit) commits.push({ path, task: task?.id, commit });
  }
  const ids = commits.flatMap(({ task }) => task ?? []);
  if (ids.length > 0) {
    await updateText(ctx.root, paths.backlog, (text = "") =>
      markCommitted(paths.backlog, text, ids, ctx.now().toISOString()),
    );
  }
  return { commits, refusals };
}
