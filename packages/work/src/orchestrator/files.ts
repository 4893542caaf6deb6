import { isDeepStrictEqual } from "node:util";
import type { Context } from "@peaks/runtime-fs";
import {
  damagedFile,
  exists,
  listFiles,
  makeFolder,
  move,
  PeaksError,
  readJson,
  readText,
  remove,
  writeJson,
  writeText,
} from "@peaks/runtime-fs";
import * as v from "valibot";
import { wdIdOf } from "../format/ids.js";
import { timestamp } from "../format/lifecycle.js";
import type { Place } from "../place.js";
import { withGroupLock } from "../place.js";
import { workCommand } from "../read.js";

const text = v.nullish(v.string());

const State = v.looseObject({
  started_at: text,
  last_tick_at: text,
  epoch: v.optional(v.number(), 0),
  concurrency_cap: v.optional(v.number(), 3),
  paused: v.optional(v.boolean(), false),
});

/** The three sets have different fields, and a reader needs none of them to be there. */
const Entry = v.looseObject({
  dispatched_at: text,
  feature_slug: text,
  status: text,
  summary_line: text,
  finished_at: text,
  reason: text,
  blocked_at: text,
  escalation_path: text,
});

export type Entry = v.InferOutput<typeof Entry>;

const folders = { inFlight: "in-flight", completed: "completed", blocked: "blocked" } as const;
export type RunSet = keyof typeof folders;
const sets: RunSet[] = ["inFlight", "completed", "blocked"];

/** Everything in a group's `.orchestrator/`. */
export interface Run extends Record<RunSet, Map<string, Entry>> {
  state: v.InferOutput<typeof State>;
  queue: string[];
}

export function runFolder({ dir }: Place): string {
  return `${dir}/.orchestrator`;
}

function readFiles(root: string, dir: string): Run {
  const state = readJson(root, `${dir}/state.json`, State);
  if (!state) throw damagedFile(dir, "it has no state.json.");
  const read = (set: RunSet): Map<string, Entry> =>
    new Map(
      listFiles(root, `${dir}/${folders[set]}`).flatMap((name) => {
        const id = wdIdOf(name.replace(/\.json$/, ""));
        const entry = id && readJson(root, `${dir}/${folders[set]}/${name}`, Entry);
        return entry ? [[id, entry] as const] : [];
      }),
    );
  const lines = (readText(root, `${dir}/queue.txt`) ?? "").split("\n");
  const queue = [...new Set(lines.flatMap((line) => wdIdOf(line.trim()) ?? []))];
  return {
    state,
    queue,
    inFlight: read("inFlight"),
    completed: read("completed"),
    blocked: read("blocked"),
  };
}

/** A group's run, if it has one. A damaged one is an error that says how to start afresh. */
export function readRun(place: Place): Run | undefined {
  try {
    const dir = runFolder(place);
    return exists(place.root, dir) ? readFiles(place.root, dir) : undefined;
  } catch (error) {
    if (error instanceof PeaksError) {
      error.nextActions.push(workCommand("orchestrator", "clear", place.slug));
    }
    throw error;
  }
}

/** `readRun`, or `NO_ORCHESTRATOR`. */
export function requireRun(place: Place): Run {
  const run = readRun(place);
  if (run) return run;
  throw new PeaksError("NO_ORCHESTRATOR", `Group ${place.slug} has no orchestrator run.`, {
    nextActions: [workCommand("run", place.slug)],
  });
}

/** Writes what differs. Old records go first, so that a crash never leaves a WD in two sets. */
function save(place: Place, before: Run | undefined, run: Run, now: Date): void {
  const { root, slug } = place;
  const dir = runFolder(place);
  const path = (set: RunSet, id: string): string => `${dir}/${folders[set]}/${id}.json`;
  const state = { schema_version: 1, group_slug: slug, ...run.state, last_tick_at: timestamp(now) };
  // A folder with no state is a damaged run, so a new one gets its name last.
  writeJson(root, `${dir}${before ? "" : ".new"}/state.json`, state);
  if (!before) move(root, `${dir}.new`, dir);
  for (const set of sets) {
    if (!before) makeFolder(root, `${dir}/${folders[set]}`);
    for (const id of before?.[set].keys() ?? []) if (!run[set].has(id)) remove(root, path(set, id));
  }
  writeText(root, `${dir}/queue.txt`, run.queue.map((id) => `${id}\n`).join(""));
  for (const set of sets) {
    for (const [id, entry] of run[set]) {
      if (!isDeepStrictEqual(entry, before?.[set].get(id))) writeJson(root, path(set, id), entry);
    }
  }
}

function newRun(now: Date): Run {
  const state = v.parse(State, { started_at: timestamp(now) });
  return { state, queue: [], inFlight: new Map(), completed: new Map(), blocked: new Map() };
}

/** Lock, read, change, write. With `begin`, a group that has no run gets one. */
export function changeRun(
  ctx: Context,
  place: Place,
  change: (run: Run) => void,
  { begin = false }: { begin?: boolean } = {},
): Promise<Run> {
  return withGroupLock(place, () => {
    const before = begin ? readRun(place) : requireRun(place);
    const run = before ? structuredClone(before) : newRun(ctx.now());
    change(run);
    save(place, before, run, ctx.now());
    return run;
  });
}
