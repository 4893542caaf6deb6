import { describeVerdict, needsRecovery } from "@peaks/git";
import { attempt, type Context, exists, PeaksError, type Report } from "@peaks/runtime-fs";
import { type Action, action, count, layoutBriefing, type Row, sortBy, wrap } from "@peaks/text";
import { inEverydayWords, type SprintBriefing } from "./briefing.js";
import type { CheckpointList, Coherence } from "./checkpoints.js";
import { paths } from "./files.js";
import { resumeSprint, type SprintResume } from "./resume.js";

const MAX_LINES = 28;

type Part = string | false | null | undefined;

const join = (separator: string, ...parts: Part[]): string => parts.filter(Boolean).join(separator);

/** A time as written, less its seconds. */
function shortTime(time: string | undefined): string | undefined {
  const minutes = time?.replace(/T(\d\d:\d\d)[\d:.]*(.*)/, " $1 $2");
  return minutes?.replace(/Z$/, "UTC").trim();
}

/** One line on a sprint with no pause to resume from. */
function withoutPause({ coherence, status }: SprintResume): string {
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
  return sortBy(worktrees, (one) => -risk(one)).map((one) =>
    describeVerdict({ ...one, label: one.task }),
  );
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
  const alerts = workflow?.alerts.join(", ");
  return [
    ["Paused", join(", ", briefing.age, shortTime(briefing.pausedAt))],
    ["Sprint", join(", ", briefing.sprint, briefing.phase && `phase ${briefing.phase}`)],
    ["Last", lastActivity && (beginner ? name(lastActivity) : `/gse:${lastActivity}`)],
    ["Task", task && task.id !== briefing.lastTask && join(" ", task.id, task.title)],
    ["Note", briefing.note],
    ["Progress", join(", ", ...progress)],
    ["Plan", plan && join(", ", ...plan)],
    ["Pending", workflow?.pending.map(name).join(", ")],
    ["Alerts", beginner ? alerts?.replaceAll("_", " ") : alerts],
    ["Git", worktreeLines(data)],
    ["Next", join(": ", beginner && data.next.label, String(data.next.command))],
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

export interface SprintSummary {
  /** `null` if a file is damaged. */
  coherence: Coherence | null;
  sprint?: string;
  checkpoint?: string | null;
  /** The slash command that the sprint proposes. */
  next?: Action;
  text: string;
  /** Gives the whole briefing. */
  command: Action;
}

function summaryLine(data: SprintResume): string {
  if (!data.briefing) return withoutPause(data);
  const { sprint, age, task } = data.briefing;
  const gone = data.worktrees.filter(needsRecovery).length;
  const paused = ["Sprint", sprint, "paused", age, task && `on ${task.id}`].filter(Boolean);
  return `${paused.join(" ")}${gone > 0 ? `, ${count(gone, "worktree")} gone` : ""}`;
}

/** The sprint in a line, or `undefined` if there is none. A damaged file is a warning. */
export function sprintSummary(ctx: Context): Report<SprintSummary> | undefined {
  if (!exists(ctx.root, paths.status)) return undefined;
  const command = action("peaks sprint resume");
  const report = attempt(() => resumeSprint(ctx));
  if (report instanceof PeaksError) {
    const text = "The sprint cannot be read";
    return { data: { coherence: null, text, command }, warnings: [report.message] };
  }
  const { coherence, status, checkpoint, next } = report.data;
  const text = summaryLine(report.data);
  return {
    data: { coherence, sprint: status.sprint, checkpoint, next: next.command, text, command },
    warnings: report.warnings,
  };
}
