import { commandLine } from "@peaks/text";
import { isFinished, sprintTasks } from "./backlog.js";
import type { SprintBriefing } from "./briefing.js";
import type { Sprint } from "./files.js";

/** A slash command to propose. GSE-One carries it out, once the user agrees. */
export interface NextAction {
  label: string;
  command: string;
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
  const flags = task ? ` ${commandLine("--task", task)}` : "";
  const words = inEverydayWords(activity);
  return {
    label: words.replace(/^./, (c) => c.toUpperCase()),
    command: `/gse:${activity}${flags}`,
  };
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
