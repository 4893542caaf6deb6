import { type Action, action, age, capitalize } from "@peaks/text";
import type { SprintCheckpoint } from "./checkpoints.js";
import { isFinished, type Sprint, sprintName, sprintTasks } from "./files.js";

/** Where the sprint stood. What the files do not say is left out. */
export interface SprintBriefing {
  /** As written: an id, or prose. */
  lastTask?: string;
  pausedAt?: string;
  age?: string;
  sprint?: string;
  phase?: string;
  lastActivity?: string;
  task?: ReturnType<typeof lastTask>;
  note?: string;
  tasks: { finished: number; total: number };
  budget?: { consumed: number; total: number };
  health?: number;
  /** Only while the plan is active. */
  workflow?: ReturnType<typeof workflow>;
  beginner: boolean;
}

function lastTask(sprint: Sprint, checkpoint: SprintCheckpoint) {
  const written = checkpoint.last_task ?? "";
  const known = [...sprint.backlog, ...sprint.archive];
  const id = known.some((task) => task.id === written) ? written : /TASK-\d+/.exec(written)?.[0];
  if (!id) return undefined;
  const task = known.find((one) => one.id === id);
  const status = task?.status ?? checkpoint.backlog_sprint_snapshot.tasks[id]?.status;
  return { id, title: task?.title, status };
}

function workflow({ status, workflow, coherence }: Sprint["plan"]) {
  if (status !== "active") return undefined;
  return {
    active: workflow.active,
    pending: workflow.pending,
    completed: workflow.completed.length,
    expected: workflow.expected.length || undefined,
    alerts: coherence.alerts.flatMap(({ type }) => type ?? []),
  };
}

export function brief(sprint: Sprint, checkpoint: SprintCheckpoint, now: Date): SprintBriefing {
  const { status, plan, profile } = sprint;
  const { timestamp, status_snapshot: then } = checkpoint;
  const paused = new Date(timestamp ?? "");
  const live = sprintTasks(sprint);
  const tasks = live.length > 0 ? live : Object.values(checkpoint.backlog_sprint_snapshot.tasks);
  const { consumed = 0, total } = plan.budget;
  const finished = tasks.filter((task) => isFinished(task.status)).length;
  return {
    lastTask: checkpoint.last_task,
    pausedAt: timestamp,
    age: Number.isNaN(paused.getTime()) ? undefined : age(paused, now),
    sprint: sprintName(then.current_sprint ?? status.current_sprint),
    phase: then.current_phase ?? status.current_phase,
    lastActivity: then.last_activity ?? status.last_activity,
    task: lastTask(sprint, checkpoint),
    note: checkpoint.note,
    tasks: { finished, total: tasks.length },
    budget: total === undefined ? undefined : { consumed, total },
    health: status.health.score ?? then.health_score,
    workflow: workflow(plan),
    beginner: profile.dimensions.it_expertise === "beginner",
  };
}

/** A slash command to propose. GSE-One carries it out, once the user agrees. */
export interface NextAction {
  label: string;
  command: Action;
}

const everydayWords = new Map([
  ["go", "finding out what comes next"],
  ["collect", "gathering what you already have"],
  ["assess", "working out what is missing"],
  ["plan", "choosing what to do"],
  ["reqs", "writing down what it must do"],
  ["design", "deciding how to build it"],
  ["preview", "showing how it will look"],
  ["tests", "deciding how to check it"],
  ["produce", "building it"],
  ["review", "checking the work"],
  ["fix", "correcting what the check found"],
  ["deliver", "adding the work to the project"],
  ["compound", "noting what was learned"],
  ["integrate", "putting the lessons to use"],
  ["pause", "taking a break"],
]);

export function inEverydayWords(activity: string): string {
  return everydayWords.get(activity) ?? activity;
}

export function propose(activity: string, task?: string): NextAction {
  const label = capitalize(inEverydayWords(activity));
  return { label, command: action(`/gse:${activity}`, ...(task ? ["--task", task] : [])) };
}

const successors = new Map([
  ["fix", "deliver"],
  ["deliver", "compound"],
  ["compound", "integrate"],
]);

const isBreak = (activity?: string): boolean => activity === "pause" || activity === "resume";

/** The active plan's activity, else what follows from the last one. */
export function nextAction(sprint: Sprint, briefing: SprintBriefing): NextAction {
  if (briefing.workflow?.active) return propose(briefing.workflow.active);
  const { activity_history, review_findings_open = 0 } = sprint.status;
  const last = isBreak(briefing.lastActivity)
    ? activity_history.findLast(({ activity }) => activity && !isBreak(activity))?.activity
    : briefing.lastActivity;
  const tasks = sprintTasks(sprint);
  const withStatus = (wanted: string) => tasks.find(({ status }) => status === wanted);
  if (last === "produce") {
    const task = briefing.task ?? withStatus("in-progress") ?? withStatus("review");
    if (task?.status === "in-progress") return propose("produce", task.id);
    if (task?.status === "review" || isFinished(task?.status)) return propose("review");
  }
  const fixing = briefing.task?.status === "fixing" || withStatus("fixing");
  if (last === "review" && (fixing || review_findings_open > 0)) return propose("fix");
  return propose(successors.get(last ?? "") ?? "go");
}
