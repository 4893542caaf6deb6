import type { Context, Report } from "@peaks/runtime-fs";
import {
  attempt,
  exists,
  listFiles,
  PeaksError,
  readJson,
  remove,
  writeText,
} from "@peaks/runtime-fs";
import { redact } from "@peaks/text";
import * as v from "valibot";
import { parseWdId, wdIdOf } from "./format/ids.js";
import { timestamp } from "./format/lifecycle.js";
import type { Place } from "./place.js";
import { requireGroup, withGroupLock } from "./place.js";
import { workCommand } from "./read.js";

const text = v.nullish(v.string(), null);
const Marker = v.looseObject({
  dispatched_at: text,
  ack: v.fallback(v.boolean(), false),
  result: v.optional(v.unknown(), null),
  failure_reason: text,
  acknowledged_at: text,
});

/** The record that a WD was handed to a sub-agent, and of what came back. */
export type Marker = v.InferOutput<typeof Marker> & { wd_id: string };

const blank = { ack: false, result: null, failure_reason: null, acknowledged_at: null };
const markerPath = ({ dir }: Place, id: string): string => `${dir}/_dispatch-${id}.json`;

function save(place: Place, marker: Marker): void {
  const { wd_id, ...rest } = marker;
  const line = JSON.stringify({ schema_version: 1, wd_id, group: place.slug, ...rest });
  writeText(place.root, markerPath(place, wd_id), `${line}\n`);
}

/** A WD's marker. A damaged one reads as failed, since what became of the dispatch is unknown. */
export function readMarker(place: Place, id: string): Marker | undefined {
  const marker = attempt(() => readJson(place.root, markerPath(place, id), Marker));
  if (!(marker instanceof PeaksError)) return marker && { ...marker, wd_id: id };
  const failure_reason = `parse-failed: ${marker.message}`;
  return { wd_id: id, dispatched_at: null, ...blank, failure_reason };
}

/** The markers of dispatches that never reported, or that failed. */
export function stuckMarkers(place: Place): Marker[] {
  return listFiles(place.root, place.dir)
    .flatMap((name) => wdIdOf(/^_dispatch-(.*)\.json$/.exec(name)?.[1] ?? "") ?? [])
    .flatMap((id) => readMarker(place, id) ?? [])
    .filter(({ ack, failure_reason }) => !ack || failure_reason !== null);
}

export function beginMarker(ctx: Context, place: Place, id: string): Promise<void> {
  const marker = { wd_id: id, dispatched_at: timestamp(ctx.now()), ...blank };
  return withGroupLock(place, () => save(place, marker));
}

export type Answer = { result: string } | { failure: string };

/** Records what came of a dispatch. A WD that was never dispatched gives `undefined`. */
export function answerMarker(
  ctx: Context,
  place: Place,
  id: string,
  answer: Answer,
): Promise<Marker | undefined> {
  return withGroupLock(place, () => {
    const before = readJson(place.root, markerPath(place, id), Marker);
    if (!before) return undefined;
    const said =
      "result" in answer
        ? { result: redact(answer.result), failure_reason: null }
        : { failure_reason: redact(answer.failure) };
    const marker = {
      ...before,
      wd_id: id,
      ack: true,
      ...said,
      acknowledged_at: timestamp(ctx.now()),
    };
    save(place, marker);
    return marker;
  });
}

export function listStuck(ctx: Context, group: string): Report<{ group: string; stuck: Marker[] }> {
  const stuck = stuckMarkers(requireGroup(ctx.root, group));
  return { data: { group, stuck }, nextActions: stuck[0] && [workCommand("resume", group)] };
}

/** `answerMarker` for a marker that has to exist. */
export async function reportDispatch(
  ctx: Context,
  group: string,
  id: string,
  answer: Answer,
): Promise<Report<Marker>> {
  const marker = await answerMarker(ctx, requireGroup(ctx.root, group), parseWdId(id), answer);
  if (marker) return { data: marker };
  throw new PeaksError("MARKER_NOT_FOUND", `${id} of ${group} has no dispatch marker.`, {
    nextActions: [workCommand("dispatch", "stuck", group)],
  });
}

/** Deletes a marker. The WD, its request and its worktree stay as they are. */
export function clearMarker(
  ctx: Context,
  group: string,
  typed: string,
): Promise<Report<{ id: string; cleared: boolean }>> {
  const [place, id] = [requireGroup(ctx.root, group), parseWdId(typed)];
  return withGroupLock(place, () => {
    const cleared = exists(place.root, markerPath(place, id));
    remove(place.root, markerPath(place, id));
    return { data: { id, cleared }, nextActions: [workCommand("resume", group)] };
  });
}
