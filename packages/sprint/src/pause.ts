import type { SavedWorktree } from "@peaks/git";
import { readStatus, recordWorktrees } from "@peaks/git";
import type { Context, Report } from "@peaks/runtime-fs";
import { editText, withLock, writeText } from "@peaks/runtime-fs";
import { nameSome, redact } from "@peaks/text";
import { hasWorktree, sprintTasks } from "./backlog.js";
import { freeCheckpointName } from "./checkpoints.js";
import type { Commit } from "./commit.js";
import { commitWork, currentTask, taskOf } from "./commit.js";
import { editYaml, formatYaml } from "./edit.js";
import type { Sprint } from "./files.js";
import { paths, readSprint, requireSprint } from "./files.js";
import { usesGit } from "./worktrees.js";

export interface PauseOptions {
  note?: string;
  /** Left out, it is what config.yaml says, and `false` if that says nothing. */
  commit?: boolean;
}

export interface Paused {
  checkpoint: string;
  path: string;
  commits: Commit[];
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
  const { commits = [], refusals = [] } = commit && inGit ? await commitWork(ctx, sprint) : {};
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
    warnings: [
      options.commit && !inGit && "Nothing was committed, as this sprint does not use git.",
      dirty.length > 0 && `Uncommitted work stays in: ${nameSome(dirty.map(({ path }) => path))}`,
      gone.length > 0 && `No worktree was found for ${nameSome(gone.map(({ id }) => id))}.`,
    ].filter((warning) => typeof warning === "string"),
    nextActions: ["peaks sprint resume"],
    failure: refusals.length > 0 ? { code: "COMMIT_FAILED", message } : undefined,
  };
}
