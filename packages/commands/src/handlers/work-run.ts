import type { Report } from "@peaks/runtime-fs";
import { count, nameSome } from "@peaks/text";
import * as work from "@peaks/work";
import type { CliContext, Handler, HandlerOf, Lines, Reply } from "../handler.js";
import { handler, handlerOn, reply, usageError } from "../handler.js";
import { stepText } from "../step-text.js";
import { callLines } from "../text.js";

type Group = { group: string };
type Move = (ctx: CliContext, wd: work.WdTarget, why?: string) => Promise<Report<work.RunStatus>>;
type Worded = work.WdTarget & { text?: string; reason?: string; result?: string };

function markerLines({ wd_id, dispatched_at, ack, failure_reason }: work.Marker): string[] {
  const state = failure_reason ?? (ack ? "acknowledged" : "no result");
  return [`${wd_id}: ${state} (sent ${dispatched_at ?? "at an unknown time"})`];
}

export const stuck: Handler<Group> = handlerOn("group", work.listStuck, (data) =>
  data.stuck.length > 0 ? data.stuck.flatMap(markerLines) : ["No dispatch is stuck."],
);

export async function ack(ctx: CliContext, args: Worded): Promise<Reply> {
  const result = args.result ?? args.text ?? "acknowledged";
  return reply(await work.reportDispatch(ctx, args.group, args.id, { result }), markerLines);
}

export async function fail(ctx: CliContext, { group, id, text, reason }: Worded): Promise<Reply> {
  const failure = reason || text;
  if (!failure) throw usageError("--reason is required.", "work dispatch fail");
  return reply(await work.reportDispatch(ctx, group, id, { failure }), markerLines);
}

export async function clearDispatch(ctx: CliContext, { group, id }: work.WdTarget): Promise<Reply> {
  return reply(await work.clearMarker(ctx, group, id), ({ cleared }) => [
    cleared ? `Cleared the marker of ${id}.` : `${id} had no marker.`,
  ]);
}

/** A labelled list of ids, or nothing if there are none. */
function idsLine(label: string, ids: readonly string[]): string | false {
  return ids.length > 0 && `  ${label.padEnd(10)} ${nameSome(ids, 12)}`;
}

function runLines(run: work.RunStatus): Lines {
  const outcome = ({ id, status }: { id: string; status: string }): string =>
    status === "COMPLETE" ? id : `${id} (${status})`;
  return [
    `${run.paused ? "Paused" : "Running"}, ${run.concurrency} at a time`,
    idsLine("in flight", run.inFlight),
    idsLine("queued", run.queued),
    idsLine("completed", run.completed.map(outcome)),
    ...run.blocked.map(({ id, question }) => idsLine("blocked", [`${id}: ${question}`])),
  ];
}

export const status: Handler<Group> = handlerOn("group", work.runStatus, runLines);

export function hung(ctx: CliContext, args: Group & { thresholdSeconds?: number }): Reply {
  return reply(work.listHung(ctx, args.group, args.thresholdSeconds), (data) => [
    data.hung.length === 0 && "No WD is hung.",
    ...data.hung.map((wd) => `${wd.id}: idle for ${wd.idleSeconds ?? "unknown"} seconds`),
  ]);
}

/** The handler of a command that moves one WD within its run, and then shows the run. */
function moveWd(move: Move): Handler<Worded> {
  return handler((ctx, args: Worded) => move(ctx, args, args.reason ?? args.text), runLines);
}

export const block: Handler<Worded> = moveWd(work.blockWd);
export const skip: Handler<Worded> = moveWd(work.skipWd);
export const unblock: Handler<Worded> = moveWd((ctx, wd) => work.requeueWd(ctx, wd, "blocked"));
export const requeue: Handler<Worded> = moveWd((ctx, wd) => work.requeueWd(ctx, wd, "in-flight"));

export const unpause: Handler<Group> = handlerOn("group", work.unpauseRun, runLines);

export const clear: Handler<Group> = handlerOn("group", work.clearRun, ({ cleared }) => [
  cleared ? "Cleared the run." : "There was no run.",
]);

function worktreeLines({ id, worktree, branch, install, installed }: work.Assignment): string[] {
  if (!worktree) return [];
  const where = `${id} is in ${worktree}, on the branch ${branch}.`;
  return install && installed === false ? [where, `  Run \`${install}\` there first.`] : [where];
}

function driveLines(data: work.Taken | work.HandedOut): string[] {
  if ("step" in data) return [...worktreeLines(data), ...stepText(data)];
  return [`${count(data.toolCalls.length, "call")} to run`, ...callLines(data.toolCalls)];
}

export const plan: HandlerOf<typeof work.planWork> = handler(work.planWork, driveLines);

export const start: HandlerOf<typeof work.startWork> = handler(work.startWork, driveLines);

export const run: HandlerOf<typeof work.runWork> = handler(work.runWork, (turn) => [
  ...(turn.done ? ["Every WD is COMPLETE, and the target has no new failure."] : runLines(turn)),
  idsLine("to plan", turn.needsPlanning),
  idsLine("to land", turn.toLand),
  idsLine("waiting", [
    ...turn.waitingForMerge.map((id) => `${id} (for a landing)`),
    ...turn.heldBack.map(({ id, file, by }) => `${id} (${by} has ${file})`),
  ]),
  ...callLines(turn.toolCalls),
]);
