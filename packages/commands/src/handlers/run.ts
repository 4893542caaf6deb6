import type { Context, Report } from "@peaks/runtime-fs";
import { count, nameSome } from "@peaks/text";
import type { Assignment, HandedOut, Marker, RunStatus, Taken, WdTarget } from "@peaks/work";
import {
  blockWd,
  clearMarker,
  clearRun,
  listHung,
  listStuck,
  planWork,
  reportDispatch,
  requeueWd,
  runStatus,
  runWork,
  skipWd,
  startWork,
  unpauseRun,
} from "@peaks/work";
import type { Handler, Lines, Reply } from "../handler.js";
import { handler, handlerOn, reply, usageError } from "../handler.js";
import { stepText } from "../step-text.js";
import { callLines } from "../text.js";

type Group = { group: string };
type Worded = WdTarget & { text?: string; reason?: string; result?: string };

function markerLine({ wd_id, dispatched_at, ack, failure_reason }: Marker): string {
  const state = failure_reason ?? (ack ? "acknowledged" : "no result");
  return `${wd_id}: ${state} (sent ${dispatched_at ?? "at an unknown time"})`;
}

export const stuck: Handler<Group> = handlerOn("group", listStuck, (data) =>
  data.stuck.length > 0 ? data.stuck.map(markerLine) : ["No dispatch is stuck."],
);

export async function ack(ctx: Context, { group, id, text, result }: Worded): Promise<Reply> {
  const report = await reportDispatch(ctx, group, id, { result: result ?? text ?? "acknowledged" });
  return reply(report, (marker) => [markerLine(marker)]);
}

export async function fail(ctx: Context, { group, id, text, reason }: Worded): Promise<Reply> {
  const failure = reason || text;
  if (!failure) throw usageError("--reason is required.", "work dispatch fail");
  return reply(await reportDispatch(ctx, group, id, { failure }), (marker) => [markerLine(marker)]);
}

export async function clearDispatch(ctx: Context, { group, id }: WdTarget): Promise<Reply> {
  return reply(await clearMarker(ctx, group, id), ({ cleared }) => [
    cleared ? `Cleared the marker of ${id}.` : `${id} had no marker.`,
  ]);
}

/** A labelled list of ids, or nothing if there are none. */
export function idsLine(label: string, ids: readonly string[]): string | false {
  return ids.length > 0 && `  ${label.padEnd(10)} ${nameSome(ids, 12)}`;
}

export function runLines(run: RunStatus): Lines {
  return [
    `${run.paused ? "Paused" : "Running"}, ${run.concurrency} at a time`,
    idsLine("in flight", run.inFlight),
    idsLine("queued", run.queued),
    idsLine(
      "completed",
      run.completed.map(({ id, status }) => (status === "COMPLETE" ? id : `${id} (${status})`)),
    ),
    ...run.blocked.map(({ id, question }) => idsLine("blocked", [`${id}: ${question}`])),
  ];
}

export const status: Handler<Group> = handlerOn("group", runStatus, runLines);

export function hung(ctx: Context, args: Group & { thresholdSeconds?: number }): Reply {
  return reply(listHung(ctx, args.group, args.thresholdSeconds), (data) => [
    data.hung.length === 0 && "No WD is hung.",
    ...data.hung.map(
      ({ id, idleSeconds }) => `${id}: idle for ${idleSeconds ?? "unknown"} seconds`,
    ),
  ]);
}

/** The handler of a command that moves one WD within its run, and then shows the run. */
function moveWd(
  move: (ctx: Context, wd: WdTarget, why?: string) => Promise<Report<RunStatus>>,
): Handler<Worded> {
  return handler((ctx, args: Worded) => move(ctx, args, args.reason ?? args.text), runLines);
}

export const block: Handler<Worded> = moveWd(blockWd);
export const skip: Handler<Worded> = moveWd(skipWd);
export const unblock: Handler<WdTarget> = moveWd((ctx, wd) => requeueWd(ctx, wd, "blocked"));
export const requeue: Handler<WdTarget> = moveWd((ctx, wd) => requeueWd(ctx, wd, "in-flight"));

export const unpause: Handler<Group> = handlerOn("group", unpauseRun, runLines);

export const clear: Handler<Group> = handlerOn("group", clearRun, ({ cleared }) => [
  cleared ? "Cleared the run." : "There was no run.",
]);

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
