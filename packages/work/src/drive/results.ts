import type { Context } from "@peaks/runtime-fs";
import { timestamp } from "../format/lifecycle.js";
import { readMarker } from "../markers.js";
import type { Run } from "../orchestrator/files.js";
import { readRun } from "../orchestrator/files.js";
import { block, complete, enqueue } from "../orchestrator/moves.js";
import { blockedEntry, requeueWd } from "../orchestrator/operations.js";
import type { Place } from "../place.js";
import type { Group } from "../read.js";

/** Puts back what the user asked to have tried again. */
export async function takeBack(
  ctx: Context,
  group: Group,
  { resume, requeue }: { resume?: boolean; requeue?: boolean },
): Promise<void> {
  const run = readRun(group);
  const again = [
    ...(resume ? (["blocked"] as const) : []),
    ...(requeue ? (["inFlight"] as const) : []),
  ];
  for (const set of again) {
    for (const id of run?.[set].keys() ?? []) {
      const isDone = group.wds.some((wd) => wd.id === id && wd.status === "COMPLETE");
      if (!isDone) await requeueWd(ctx, { group: group.slug, id }, set);
    }
  }
}

/** Why a sub-agent has come back without its WD complete, if it has. */
function failureOf(place: Place, id: string): string | undefined {
  const marker = readMarker(place, id);
  const result = typeof marker?.result === "string" ? marker.result : "no result";
  return marker?.failure_reason ?? (marker?.ack ? `ended without passing (${result})` : undefined);
}

/** Takes in what has finished or failed, and queues what has become SPECIFIED. */
export function takeIn(ctx: Context, group: Group, run: Run, resume = false): void {
  const wasBlocked = run.blocked.size > 0;
  const finished_at = timestamp(ctx.now());
  for (const { id, title, status } of group.wds) {
    const set = (["inFlight", "blocked"] as const).find((name) => run[name].has(id));
    if (set && status === "COMPLETE")
      complete(run, set, id, { status, summary_line: title, finished_at });
  }
  for (const id of [...run.inFlight.keys()]) {
    const exists = group.wds.some((wd) => wd.id === id);
    const failure = exists ? failureOf(group, id) : "its file is gone";
    if (failure) block(run, id, blockedEntry(ctx, group, id, failure));
  }
  if ((wasBlocked || resume) && run.blocked.size === 0) run.state.paused = false;
  enqueue(
    run,
    group.wds.filter(({ status }) => status === "SPECIFIED").map(({ id }) => id),
  );
}
