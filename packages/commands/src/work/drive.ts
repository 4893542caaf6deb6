import { count } from "@peaks/text";
import type { Assignment, HandedOut, Taken } from "@peaks/work";
import { planWork, runWork, startWork } from "@peaks/work";
import { handler } from "../command.js";
import { callLines } from "../dispatch/text.js";
import { stepText } from "../flow/step-text.js";
import { idsLine, runLines } from "./records.js";

function worktreeLines({ id, worktree, branch, install }: Assignment): string[] {
  if (!worktree) return [];
  const where = `${id} is in ${worktree}, on the branch ${branch}.`;
  return install ? [where, `  Run \`${install}\` there first.`] : [where];
}

function driveLines(data: Taken | HandedOut): string[] {
  if ("step" in data) return [...worktreeLines(data), ...stepText(data)];
  return [`${count(data.toolCalls.length, "call")} to run`, ...callLines(data.toolCalls)];
}

export const plan = handler(planWork, driveLines);

export const start = handler(startWork, driveLines);

export const run = handler(runWork, (turn) => [
  ...(turn.done ? ["Every WD is COMPLETE."] : runLines(turn)),
  idsLine("to plan", turn.needsPlanning),
  idsLine(
    "waiting",
    turn.waitingForMerge.map((id) => `${id} (for a merge)`),
  ),
  ...callLines(turn.toolCalls),
]);
