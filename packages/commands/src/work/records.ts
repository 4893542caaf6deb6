import type { Context } from "@peaks/runtime-fs";
import { nameSome } from "@peaks/text";
import type { Marker, RunStatus, WdTarget } from "@peaks/work";
import {
  blockWd,
  claimWd,
  clearMarker,
  clearRun,
  listHung,
  listStuck,
  reportDispatch,
  requeueWd,
  runStatus,
  skipWd,
  unpauseRun,
} from "@peaks/work";
import type { Reply } from "../command.js";
import { handler, reply, usageError } from "../command.js";

type Group = { group: string };
type Worded = WdTarget & { text?: string; reason?: string; result?: string };

export const claim = handler(claimWd, ({ id, status }) => [`${id} is ${status}.`]);

function markerLine({ wd_id, dispatched_at, ack, failure_reason }: Marker): string {
  const state = failure_reason ?? (ack ? "acknowledged" : "no result");
  return `${wd_id}: ${state} (sent ${dispatched_at ?? "at an unknown time"})`;
}

export function stuck(ctx: Context, { group }: Group): Reply {
  return reply(listStuck(ctx, group), (data) =>
    data.stuck.length > 0 ? data.stuck.map(markerLine) : ["No dispatch is stuck."],
  );
}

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

export function runLines(run: RunStatus): (string | false)[] {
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

export function status(ctx: Context, { group }: Group): Reply {
  return reply(runStatus(ctx, group), runLines);
}

export function hung(ctx: Context, args: Group & { thresholdSeconds?: number }): Reply {
  return reply(listHung(ctx, args.group, args.thresholdSeconds), (data) => [
    data.hung.length === 0 && "No WD is hung.",
    ...data.hung.map(
      ({ id, idleSeconds }) => `${id}: idle for ${idleSeconds ?? "unknown"} seconds`,
    ),
  ]);
}

export async function block(ctx: Context, args: Worded): Promise<Reply> {
  return reply(await blockWd(ctx, args, args.reason ?? args.text), runLines);
}

export async function unblock(ctx: Context, args: WdTarget): Promise<Reply> {
  return reply(await requeueWd(ctx, args, "blocked"), runLines);
}

export async function requeue(ctx: Context, args: WdTarget): Promise<Reply> {
  return reply(await requeueWd(ctx, args, "in-flight"), runLines);
}

export async function skip(ctx: Context, args: Worded): Promise<Reply> {
  return reply(await skipWd(ctx, args, args.reason ?? args.text), runLines);
}

export async function unpause(ctx: Context, { group }: Group): Promise<Reply> {
  return reply(await unpauseRun(ctx, group), runLines);
}

export async function clear(ctx: Context, { group }: Group): Promise<Reply> {
  return reply(await clearRun(ctx, group), ({ cleared }) => [
    cleared ? "Cleared the run." : "There was no run.",
  ]);
}
