import { exists, layout, PeaksError } from "@peaks/runtime-fs";
import * as v from "valibot";
import { activity, byId, flag, list, mapping, number, readYaml, text, word } from "./yaml.js";

export const paths = {
  status: `${layout.sprint}/status.yaml`,
  plan: `${layout.sprint}/plan.yaml`,
  backlog: `${layout.sprint}/backlog.yaml`,
  archive: `${layout.sprint}/backlog-archive.yaml`,
  profile: `${layout.sprint}/profile.yaml`,
  config: `${layout.sprint}/config.yaml`,
  checkpoints: `${layout.sprint}/checkpoints`,
} as const;

const step = mapping({ activity, completed_at: text }, "activity");

const SprintStatus = mapping({
  current_sprint: number,
  current_phase: text,
  session_paused: flag,
  pause_checkpoint: text,
  health: mapping({ score: number }, "score"),
  last_activity: activity,
  last_activity_timestamp: text,
  activity_history: list(step),
  sessions_without_progress: number,
  task_status_snapshot: byId(word),
  counters_last_write: text,
  review_findings_open: number,
});

const SprintPlan = mapping({
  status: word,
  tasks: list(mapping({ id: text }, "id")),
  budget: mapping({ total: number, consumed: number }, "total"),
  workflow: mapping({
    expected: list(activity),
    completed: list(step),
    active: activity,
    pending: list(activity),
  }),
  coherence: mapping({ alerts: list(mapping({ type: text }, "type")) }),
});

const Profile = mapping({
  user: mapping({ name: text }, "name"),
  dimensions: mapping({ it_expertise: word }),
});

const SprintConfig = mapping({
  lifecycle: mapping({ stale_sprint_sessions: number }),
  git: mapping({ strategy: word, worktree_dir: text, auto_commit_on_pause: flag }),
});

export type SprintStatus = v.InferOutput<typeof SprintStatus>;

const Item = mapping({
  id: text,
  title: text,
  // `null` says "unplanned", while a missing key says nothing.
  sprint: v.union([v.null(), number]),
  complexity: text,
  status: word,
  git: mapping({ branch: text, branch_status: word, worktree: text, worktree_status: word }),
});

const Backlog = v.pipe(
  v.unknown(),
  v.transform((value) => (Array.isArray(value) ? { items: value } : value)),
  mapping({ items: list(Item), tasks: list(Item) }),
);

export type Task = v.InferOutput<typeof Item> & { id: string };

function readTasks(root: string, path: string): Task[] {
  const { items, tasks } = readYaml(root, path, Backlog);
  return [...items, ...tasks].flatMap((item) => (item.id ? { ...item, id: item.id } : []));
}

/** Everything in `.gse/` but the checkpoints. */
export interface Sprint {
  status: SprintStatus;
  plan: v.InferOutput<typeof SprintPlan>;
  backlog: Task[];
  archive: Task[];
  profile: v.InferOutput<typeof Profile>;
  config: v.InferOutput<typeof SprintConfig>;
}

export const readSprintStatus = (root: string): SprintStatus =>
  readYaml(root, paths.status, SprintStatus);

export function readSprint(root: string): Sprint {
  return {
    status: readSprintStatus(root),
    plan: readYaml(root, paths.plan, SprintPlan),
    backlog: readTasks(root, paths.backlog),
    archive: readTasks(root, paths.archive),
    profile: readYaml(root, paths.profile, Profile),
    config: readYaml(root, paths.config, SprintConfig),
  };
}

/** Keeps a writing command from starting a `.gse/` folder, which is GSE-One's to make. */
export function requireSprint(root: string): void {
  if (exists(root, paths.status)) return;
  throw new PeaksError("NO_SPRINT", `There is no ${paths.status}. Start a sprint with /gse:go.`);
}

/** `S04`. */
export function sprintName(sprint: number | undefined): string | undefined {
  return sprint === undefined ? undefined : `S${String(sprint).padStart(2, "0")}`;
}

export function hasWorktree(task: Task | undefined): boolean {
  return task?.git.worktree_status === "active";
}

export function isFinished(status: string | undefined): boolean {
  return status === "reviewed" || status === "done" || status === "delivered";
}

/** The current sprint's tasks. One that names no sprint is in, unless the plan lists only others. */
export function sprintTasks({ status, plan, backlog, archive }: Sprint): Task[] {
  const current = status.current_sprint;
  const planned = new Set(plan.tasks.map(({ id }) => id));
  const live = backlog.filter(({ id, sprint }) => {
    if (sprint === null) return false;
    if (sprint !== undefined && current !== undefined) return sprint === current;
    return planned.size === 0 || planned.has(id);
  });
  const moved = archive.filter(({ sprint }) => sprint !== undefined && sprint === current);
  return [...moved.filter(({ id }) => !backlog.some((task) => task.id === id)), ...live];
}
