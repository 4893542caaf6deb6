import { posix } from "node:path";
import { commitDirty, readStatus, recordWorktrees, type SavedWorktree } from "@peaks/git";
import type { Context, Report } from "@peaks/runtime-fs";
import { attempt, editText, PeaksError, updateText, withLock, writeText } from "@peaks/runtime-fs";
import { action, nameSome, oneLine, present, redact } from "@peaks/text";
import { freeCheckpointName } from "./checkpoints.js";
import { editYaml, formatYaml, markCommitted } from "./edit.js";
import type { Sprint, Task } from "./files.js";
import { hasWorktree, paths, readSprint, requireSprint, sprintName, sprintTasks } from "./files.js";
import { taskOf, usesGit } from "./worktrees.js";

export interface PauseCommit {
  path: string;
  task?: string;
  commit: string;
}

/** The task being worked on: the current branch's, else one that is under way. */
function currentTask(sprint: Sprint, branch: string | null | undefined): Task | undefined {
  const tasks = sprintTasks(sprint);
  const underWay = tasks.filter(({ status }) => status === "in-progress" || status === "fixing");
  const onBranch = ({ git }: Task): boolean => Boolean(branch) && git.branch === branch;
  const awaiting = tasks.findLast(({ status }) => status === "review");
  return underWay.find(onBranch) ?? tasks.find(onBranch) ?? underWay[0] ?? awaiting;
}

function commitMessage(sprint: Sprint, task: Task | undefined): string {
  const name = sprintName(sprint.status.current_sprint);
  const body = present(
    name && `Sprint: ${name}`,
    task && `Task: ${oneLine(task.id)}`,
    "Reason: session pause",
  );
  const title = oneLine(task?.title ?? task?.id ?? "work in progress");
  return `gse(pause): checkpoint — ${title}\n\n${body.join("\n")}\n`;
}

/** Commits the active tasks' worktrees, or the current branch if no task has one. */
async function commitWork(ctx: Context, sprint: Sprint) {
  const status = readStatus(ctx);
  const targets = sprint.backlog.some(hasWorktree)
    ? recordWorktrees(ctx, status)
        .map((checkout) => ({ path: checkout.path, task: taskOf(ctx.root, sprint, checkout) }))
        .filter(({ task }) => hasWorktree(task))
    : [{ path: ".", task: currentTask(sprint, status.branch) }];
  const commits: PauseCommit[] = [];
  const refusals: string[] = [];
  const keyFiles: string[] = [];
  for (const { path, task } of targets) {
    const result = attempt(() => commitDirty(ctx, path, commitMessage(sprint, task)));
    if (result instanceof PeaksError) {
      refusals.push(`${path}: ${result.message}`);
      continue;
    }
    if (result.commit) commits.push({ path, task: task?.id, commit: result.commit });
    keyFiles.push(...result.left.map((file) => posix.join(path, file)));
  }
  const ids = commits.flatMap(({ task }) => task ?? []);
  if (ids.length > 0) {
    await updateText(ctx.root, paths.backlog, (text = "") =>
      markCommitted(paths.backlog, text, ids, ctx.now().toISOString()),
    );
  }
  return { commits, refusals, keyFiles };
}

export interface PauseOptions {
  note?: string;
  /** Left out, it is what config.yaml says, and `false` if that says nothing. */
  commit?: boolean;
}

export interface Paused {
  checkpoint: string;
  path: string;
  commits: PauseCommit[];
}

function checkpointOf(ctx: Context, sprint: Sprint, checkouts: SavedWorktree[], note = ""): object {
  const { status, profile } = sprint;
  const [here, ...others] = checkouts;
  const tasks = sprintTasks(sprint).map(({ id, status, complexity, git }) => [
    id,
    { status, complexity: Number(complexity) || complexity, branch: git.branch ?? null },
  ]);
  return {
    timestamp: ctx.now().toISOString(),
    user: profile.user.name ?? "",
    last_task: currentTask(sprint, here?.branch)?.id ?? "",
    note: redact(note),
    status_snapshot: {
      current_phase: status.current_phase,
      current_sprint: status.current_sprint,
      last_activity: status.last_activity ? `/gse:${status.last_activity}` : "",
      last_activity_timestamp: status.last_activity_timestamp,
      health_score: status.health.score ?? null,
    },
    backlog_sprint_snapshot: { tasks: Object.fromEntries(tasks) },
    git_state: {
      current_branch: here ? (here.branch ?? "HEAD") : "",
      head: here?.commit ?? "",
      worktrees: others.map((checkout) => ({
        path: checkout.path,
        branch: checkout.branch ?? "HEAD",
        task: taskOf(ctx.root, sprint, checkout)?.id ?? "",
        last_commit: checkout.commit ?? "",
        clean: checkout.clean,
      })),
    },
  };
}

/** Writes a checkpoint and marks the sprint paused. A commit that fails does not stop either. */
export async function pauseSprint(
  ctx: Context,
  options: PauseOptions = {},
): Promise<Report<Paused>> {
  const { root } = ctx;
  requireSprint(root);
  const sprint = readSprint(root);
  const inGit = usesGit(root, sprint);
  const commit = options.commit ?? sprint.config.git.auto_commit_on_pause;
  const committed = commit && inGit ? await commitWork(ctx, sprint) : undefined;
  const { commits = [], refusals = [], keyFiles = [] } = committed ?? {};
  const checkouts = inGit ? recordWorktrees(ctx, readStatus(ctx)) : [];
  const content = formatYaml(checkpointOf(ctx, sprint, checkouts, options.note));
  const checkpoint = await withLock(root, paths.status, () => {
    const name = freeCheckpointName(root, ctx.now());
    editText(root, paths.status, (text = "") => {
      // The edit comes first, so that a status file that refuses it leaves no checkpoint behind.
      const paused = editYaml(paths.status, text, { session_paused: true, pause_checkpoint: name });
      writeText(root, `${paths.checkpoints}/${name}`, content);
      return paused;
    });
    return name;
  });
  const dirty = checkouts.filter(({ path, clean }) => !clean && !(commit && path === "."));
  const found = checkouts.map((checkout) => taskOf(root, sprint, checkout));
  const gone = sprint.backlog.filter((task) => hasWorktree(task) && !found.includes(task));
  const message = `The sprint is paused, but not all work is committed. ${refusals.join(" ")}`;
  return {
    data: { checkpoint, path: `${paths.checkpoints}/${checkpoint}`, commits },
    warnings: present(
      options.commit && !inGit && "Nothing was committed, as this sprint does not use git.",
      keyFiles.length > 0 && `Not committed, as it may hold secrets: ${nameSome(keyFiles)}.`,
      dirty.length > 0 && `Uncommitted work stays in: ${nameSome(dirty.map(({ path }) => path))}`,
      gone.length > 0 && `No worktree was found for ${nameSome(gone.map(({ id }) => id))}.`,
    ),
    nextActions: [action("peaks sprint resume")],
    failure: refusals.length > 0 ? { code: "COMMIT_FAILED", message } : undefined,
  };
}
