import { describeVerdict, needsRecovery } from "@peaks/git";
import type { Report } from "@peaks/runtime-fs";
import type { Row } from "@peaks/text";
import { count, layoutBriefing, wrap } from "@peaks/text";
import type { SprintBriefing } from "./briefing.js";
import type { CheckpointList } from "./checkpoints.js";
import { inEverydayWords } from "./next.js";
import type { SprintResume } from "./resume.js";

const MAX_LINES = 28;

type Part = string | false | null | undefined;

const join = (separator: string, ...parts: Part[]): string => parts.filter(Boolean).join(separator);

/** A time as written, less its seconds. */
function shortTime(time: string | undefined): string | undefined {
  return time
    ?.replace(/T(\d\d:\d\d)[\d:.]*(.*)/, " $1 $2")
    .replace(/Z$/, "UTC")
    .trim();
}

/** One line on a sprint with no pause to resume from. */
export function withoutPause({ coherence, status }: SprintResume): string {
  const sprint = status.sprint ? `Sprint ${status.sprint}` : "The sprint";
  return coherence === "not-paused"
    ? `${sprint} is not paused`
    : `${sprint} is paused, but its checkpoint is missing`;
}

function statusRows({ coherence, status }: SprintResume): Row[] {
  const last = status.lastActivity && `/gse:${status.lastActivity}`;
  return [
    ["Named", coherence === "inconsistent" && (status.pauseCheckpoint ?? "no file")],
    ["Last", join(", ", last, shortTime(status.lastActivityAt))],
    ["Saved", count(status.checkpointCount, "checkpoint")],
  ];
}

function title({ lastTask, task }: SprintBriefing): string {
  if (!lastTask) return "Back to the sprint";
  return `You were working on: ${join(" ", lastTask, lastTask === task?.id && task.title)}`;
}

function worktreeLines({ worktrees }: SprintResume): string[] {
  const risk = (one: SprintResume["worktrees"][number]): number =>
    needsRecovery(one) ? 2 : Number(one.dirty || one.verdict === "CHANGED");
  return worktrees
    .toSorted((a, b) => risk(b) - risk(a))
    .map((one) => describeVerdict({ ...one, label: one.task }));
}

function briefingRows(data: SprintResume, briefing: SprintBriefing): Row[] {
  const { task, tasks, budget, health, workflow, lastActivity, beginner } = briefing;
  const name = (activity: string): string => (beginner ? inEverydayWords(activity) : activity);
  const progress = [
    tasks.total > 0 && `${tasks.finished}/${tasks.total} tasks finished`,
    budget && `budget ${budget.consumed}/${budget.total}`,
    health !== undefined && `health ${health}/10`,
  ];
  const plan = workflow && [
    workflow.active && `now ${name(workflow.active)}`,
    `${join(" of ", `${workflow.completed}`, workflow.expected?.toString())} completed`,
  ];
  return [
    ["Paused", join(", ", briefing.age, shortTime(briefing.pausedAt))],
    ["Sprint", join(", ", briefing.sprint, briefing.phase && `phase ${briefing.phase}`)],
    ["Last", lastActivity && (beginner ? name(lastActivity) : `/gse:${lastActivity}`)],
    ["Task", task && task.id !== briefing.lastTask && join(" ", task.id, task.title)],
    ["Note", briefing.note],
    ["Progress", join(", ", ...progress)],
    ["Plan", plan && join(", ", ...plan)],
    ["Pending", workflow?.pending.map(name).join(", ")],
    [
      "Alerts",
      workflow?.alerts.map((one) => (beginner ? one.replaceAll("_", " ") : one)).join(", "),
    ],
    ["Git", worktreeLines(data)],
    ["Next", join(": ", beginner && data.next.label, data.next.command)],
  ];
}

/** The briefing for a person. It leaves room for the warnings below it. */
export function describeSprint({ data, warnings = [] }: Report<SprintResume>): string[] {
  const { briefing, options } = data;
  const view = briefing
    ? { title: title(briefing), rows: briefingRows(data, briefing) }
    : { title: withoutPause(data), rows: statusRows(data) };
  return layoutBriefing({ ...view, options }, MAX_LINES - warnings.length);
}

export function describeCheckpoints({ checkpoints, omitted }: CheckpointList): string[] {
  const lines = checkpoints.flatMap(({ file, timestamp, sprint, phase, note = "" }) => [
    join("  ", file, shortTime(timestamp), sprint, phase),
    ...wrap(note, 78, 1).map((line) => `  ${line}`),
  ]);
  const total = count(checkpoints.length + omitted, "checkpoint");
  return [total, ...lines, ...(omitted > 0 ? [`and ${omitted} older`] : [])];
}
