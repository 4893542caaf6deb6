import { posix } from "node:path";
import {
  attempt,
  damagedFile,
  exists,
  formatJson,
  listFiles,
  makeFolder,
  move,
  PeaksError,
  readJson,
  readText,
  remove,
  writeText,
} from "@peaks/runtime-fs";
import * as v from "valibot";
import { featureSlug, wdIdOf } from "../format/terms.js";
import { type Place, peek } from "../place.js";
import { type Job, jobOf, kitText, type Roster, Run, reset, runSets, type Slot } from "./job.js";

// The kit's markers and orchestrator files, as views of a group's jobs.

const RUN = ".orchestrator";
const STATE = `${RUN}/state.json`;
const QUEUE = `${RUN}/queue.txt`;
const JOB_FILE = /^(?:_dispatch-|\.orchestrator\/(.+)\/)(WD-\d{1,9}[a-z]?)\.json$/;

const MarkerFile = v.looseObject({
  dispatched_at: kitText,
  ack: v.fallback(v.boolean(), false),
  failure_reason: kitText,
  acknowledged_at: kitText,
});
const SetFile = v.object({
  dispatched_at: kitText,
  blocked_at: kitText,
  finished_at: kitText,
  reason: kitText,
  summary_line: kitText,
  status: kitText,
  escalation_path: kitText,
});

/** The content of `_dispatch-<id>.json`. */
export type Marker = v.InferOutput<typeof MarkerFile> & { wd_id: string };

export function markerOf({ slug }: Place, job: Job): Marker {
  return {
    schema_version: 1,
    wd_id: job.id,
    group: slug,
    dispatched_at: job.dispatchedAt ?? null,
    ack: job.status !== "running" && !job.damage,
    result: job.result ?? null,
    failure_reason: job.reason ?? null,
    acknowledged_at: job.finishedAt ?? null,
    ...job.extra,
  };
}

function entryOf({ set, since, note, outcome, escalation }: Slot, feature_slug: string): object {
  if (set === "in-flight") return { dispatched_at: since, feature_slug };
  if (set === "completed") return { status: outcome, summary_line: note, finished_at: since };
  return { reason: note, blocked_at: since, escalation_path: escalation ?? null, feature_slug };
}

/** The text of each file, by its path in the group's folder, in the order of writing. */
export function viewsOf({ place, jobs, run, queue }: Roster): Map<string, string> {
  const views = new Map<string, string>();
  if (run) views.set(STATE, formatJson({ schema_version: 1, group_slug: place.slug, ...run }));
  for (const job of jobs.values()) {
    const { id, slot, status } = job;
    const entry = run && slot && formatJson(entryOf(slot, featureSlug(place.slug, id)));
    if (entry) views.set(`${RUN}/${slot.set}/${id}.json`, entry);
    const marker = status !== "waiting" && JSON.stringify(markerOf(place, job));
    if (marker) views.set(`_dispatch-${id}.json`, `${marker}\n`);
  }
  if (run) views.set(QUEUE, queue.map((id) => `${id}\n`).join(""));
  return views;
}

function viewsOnDisk({ root, dir }: Place): string[] {
  const under = (folder: string): string[] =>
    listFiles(root, `${dir}/${folder}`).map((name) => folder + name);
  return ["", `${RUN}/`, ...runSets.map((set) => `${RUN}/${set}/`)]
    .flatMap(under)
    .filter((name) => name === STATE || name === QUEUE || JOB_FILE.test(name));
}

const textOf = ({ root, dir }: Place, name: string): string | null => peek(root, `${dir}/${name}`);

/** A job as its marker has it. With a damaged one it has failed, since what became of it is unknown. */
function fromMarker(root: string, path: string, job: Job): Job {
  const marker = attempt(() => readJson(root, path, MarkerFile));
  if (!marker) return reset(job);
  if (marker instanceof PeaksError) {
    const damage = marker.message;
    return { ...reset(job), status: "failed", reason: `parse-failed: ${damage}`, damage };
  }
  const { wd_id, dispatched_at, ack, result, failure_reason, acknowledged_at, ...extra } = marker;
  job.status = typeof failure_reason === "string" ? "failed" : ack ? "done" : "running";
  job.dispatchedAt = dispatched_at ?? undefined;
  job.finishedAt = acknowledged_at ?? undefined;
  job.reason = failure_reason ?? undefined;
  return Object.assign(job, { result, extra, damage: undefined });
}

function fromSetFile(root: string, path: string, job: Job, set: Slot["set"]): Job {
  const entry = readJson(root, path, SetFile);
  if (!entry) return job.slot?.set === set ? { ...job, slot: undefined } : job;
  const since = entry.finished_at ?? entry.blocked_at ?? entry.dispatched_at;
  const note = entry.reason ?? entry.summary_line;
  job.slot = { set, since, note, outcome: entry.status, escalation: entry.escalation_path };
  return job;
}

function takeInFile(roster: Roster, name: string): undefined {
  const { root, dir } = roster.place;
  const path = `${dir}/${name}`;
  const [, folder, id] = JOB_FILE.exec(name) ?? [];
  if (id) {
    const [job, set] = [jobOf(roster, id), runSets.find((each) => each === folder)];
    roster.jobs.set(id, set ? fromSetFile(root, path, job, set) : fromMarker(root, path, job));
  } else if (name === STATE) roster.run = readJson(root, path, Run);
  else {
    const lines = (readText(root, path) ?? "").split("\n");
    roster.queue = [...new Set(lines.flatMap((line) => wdIdOf(line.trim()) ?? []))];
  }
}

/** For each file that a write has still to change, what it may hold until then. `null`: missing. */
export type Unwritten = Record<string, (string | null)[]>;

/**
 * Takes into the roster each file that the kit or a person has written or deleted since peaks did.
 * Gives the names of the files that differ only because peaks was killed before it wrote them.
 */
export function takeIn(roster: Roster, unwritten: Unwritten = {}): string[] {
  const { place } = roster;
  const views = viewsOf(roster);
  const behind: string[] = [];
  for (const name of new Set([...views.keys(), ...viewsOnDisk(place)])) {
    const [view, earlier] = [views.get(name), unwritten[name]];
    const found = view !== undefined || earlier ? textOf(place, name) : null;
    if (found === view) continue;
    if (earlier?.includes(found)) behind.push(name);
    else roster.damage = attempt(() => takeInFile(roster, name)) ?? roster.damage;
  }
  const folder = `${place.dir}/${RUN}`;
  if (!roster.run && !behind.includes(STATE) && exists(place.root, folder)) {
    roster.damage ??= damagedFile(folder, "it has no state.json.");
  }
  if (!roster.run || roster.damage) dropRun(roster);
  return behind;
}

/** Forgets the run, and where it had each WD. */
export function dropRun(roster: Roster): void {
  Object.assign(roster, { run: undefined, queue: [] });
  for (const job of roster.jobs.values()) job.slot = undefined;
}

/** A file to write or, with no text, to delete. `from` is the WD's file in the set that it leaves. */
export interface ViewChange {
  name: string;
  text?: string;
  from?: string;
}

/** The changes that take the files from `shown` to this roster. A damaged run is left alone. */
export function changesFor(shown: Map<string, string>, roster: Roster): ViewChange[] {
  const { place } = roster;
  const views = viewsOf(roster);
  const stale = viewsOnDisk(place).filter((name) => !views.has(name));
  if (!roster.run && exists(place.root, `${place.dir}/${RUN}`)) stale.unshift(RUN);
  const leaving = (name: string): string | undefined =>
    stale.find((other) => posix.basename(other) === posix.basename(name));
  const due = [...views].filter(([name, text]) => text !== shown.get(name));
  return [
    ...due.map(([name, text]) => ({ name, text, from: leaving(name) })),
    ...stale.map((name) => ({ name })),
  ].filter(({ name }) => !(roster.damage && name.startsWith(RUN)));
}

export function unwrittenBy(place: Place, changes: readonly ViewChange[]): Unwritten {
  const held = ({ name, from = name }: ViewChange) => [textOf(place, name), textOf(place, from)];
  return Object.fromEntries(changes.map((change) => [change.name, held(change)]));
}

export function applyChange({ root, dir }: Place, { name, text, from }: ViewChange): void {
  const path = `${dir}/${name}`;
  // A rename keeps the WD in exactly one of the kit's sets at every moment.
  if (from) move(root, `${dir}/${from}`, path);
  if (text === undefined) remove(root, path);
  else if (name !== STATE || exists(root, `${dir}/${RUN}`)) writeText(root, path, text);
  else {
    // To the kit a folder with no state is a damaged run, so a new one gets its name last.
    const draft = `${dir}/.jobs/new-run`;
    for (const set of runSets) makeFolder(root, `${draft}/${set}`);
    writeText(root, `${draft}/state.json`, text);
    move(root, draft, `${dir}/${RUN}`);
  }
}
