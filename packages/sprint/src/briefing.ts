import { age } from "@peaks/text";
import { isFinished, sprintTasks } from "./backlog.js";
import type { Checkpoint } from "./checkpoints.js";
import type { Sprint } from "./files.js";
import { sprintName } from "./files.js";

/** Where the sprint stood. What the files do not say is left out. */
export interface SprintBriefing {
  /** As written: an id, or prose. */
  lastTask?: string;
  pausedAt?: string;
  age?: string;
  sprint?: string;
  phase?: string;
  lastActivity?: string;
  task?: { id: string; title?: string; status?: string };
  note?: string;
  tasks: { finished: number; total: number };
  budget?: { consumed: number; total: number };
  health?: number;
  /** Only while the plan is active. */
  workflow?: {
    active?: string;
    pending: string[];
    completed: number;
    expected?: number;
    alerts: string[];
  };
  beginner: boolean;
}

function lastTask(sprint: Sprint, checkpoint: Checkpoint): SprintBriefing["task"] {
  const written = checkpoint.last_task ?? "";
  const known = [...sprint.backlog, ...sprint.archive];
  const id = known.some((task) => task.id === written) ? written : /TASK-\d+/.exec(written)?.[0];
  if (!id) return undefined;
  const task = known.find((one) => one.id === id);
  const status = task?.status ?? checkpoint.backlog_sprint_snapshot.tasks[id]?.status;
  return { id, title: task?.title, status };
}

function workflow({ status, workflow, coherence }: Sprint["plan"]): SprintBriefing["workflow"] {
  if (status !== "active") return undefined;
  return {
    active: workflow.active,
    pending: workflow.pending,
    completed: workflow.completed.length,
    expected: workflow.expected.length || undefined,
    alerts: coherence.alerts.flatMap(({ type }) => type ?? []),
  };
}

export function brief(sprint: Sprint, checkpoint: Checkpoint, now: Date): SprintBriefing {
  const { status, plan, profile } = sprint;
  const { timestamp, status_snapshot: then } = checkpoint;
  const paused = new Date(timestamp ?? "");
  const live = sprintTasks(sprint);
  const tasks = live.length > 0 ? live : Object.values(checkpoint.backlog_sprint_snapshot.tasks);
  const { consumed = 0, total } = plan.budget;
  return {
    lastTask: checkpoint.last_task,
    pausedAt: timestamp,
    age: Number.isNaN(paused.getTime()) ? undefined : age(paused, now),
    sprint: sprintName(then.current_sprint ?? status.current_sprint),
    phase: then.current_phase ?? status.current_phase,
    lastActivity: then.last_activity ?? status.last_activity,
    task: lastTask(sprint, checkpoint),
    note: checkpoint.note,
    tasks: {
      finished: tasks.filter((task) => isFinished(task.status)).length,
      total: tasks.length,
    },
    budget: total === undefined ? undefined : { consumed, total },
    health: status.health.score ?? then.health_score,
    workflow: workflow(plan),
    beginner: profile.dimensions.it_expertise === "beginner",
  };
}
