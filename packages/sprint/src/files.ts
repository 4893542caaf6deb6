import { exists, layout, PeaksError } from "@peaks/runtime-fs";
import type * as v from "valibot";
import type { Task } from "./backlog.js";
import { readTasks } from "./backlog.js";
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

const Status = mapping({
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

const Plan = mapping({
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

const Config = mapping({
  lifecycle: mapping({ stale_sprint_sessions: number }),
  git: mapping({ strategy: word, worktree_dir: text, auto_commit_on_pause: flag }),
});

export type Status = v.InferOutput<typeof Status>;

/** Everything in `.gse/` but the checkpoints. */
export interface Sprint {
  status: Status;
  plan: v.InferOutput<typeof Plan>;
  backlog: Task[];
  archive: Task[];
  profile: v.InferOutput<typeof Profile>;
  config: v.InferOutput<typeof Config>;
}

export function readSprintStatus(root: string): Status {
  return readYaml(root, paths.status, Status);
}

export function readSprint(root: string): Sprint {
  return {
    status: readSprintStatus(root),
    plan: readYaml(root, paths.plan, Plan),
    backlog: readTasks(root, paths.backlog),
    archive: readTasks(root, paths.archive),
    profile: readYaml(root, paths.profile, Profile),
    config: readYaml(root, paths.config, Config),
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
