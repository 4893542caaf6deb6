import { readdirSync } from "node:fs";
import { join } from "node:path";
import { CheckResult } from "@peaks/gates";
import { exists, isDead, layout, readJson } from "@peaks/runtime-fs";
import { hashText } from "@peaks/text";
import * as v from "valibot";

// A run has up to three things under `layout.runs`: the folder `<id>.running` while it goes on, and
// then `<id>.json`, its record, and `<id>.results`, its results with one JSON object a line.

const text = v.optional(v.string());

/** What is known of a run from its start. It holds no secret. */
export const Started = v.object({
  id: v.string(),
  name: v.string(),
  command: v.string(),
  /** The command with the scripts behind it, and the identity of the code that it ran on. */
  definition: v.string(),
  code: v.string(),
  startedAt: v.string(),
});
export type Started = v.InferOutput<typeof Started>;

export const Run = v.object({
  ...Started.entries,
  ...v.pick(CheckResult, ["status", "tests", "detail", "log", "excused"]).entries,
  at: v.string(),
  seconds: v.number(),
  /** The folders of the other projects whose tests it ran. */
  reached: v.optional(v.array(v.string())),
  coverage: v.optional(v.record(v.string(), v.tuple([v.number(), v.number()]))),
  /** Some of the untracked files that it left: lockfiles, and the others. */
  lockfiles: text,
  litter: text,
  /** It failed by its failed tests alone. */
  onlyTestsFailed: v.optional(v.boolean()),
  /** A caller has been given this result. */
  delivered: v.optional(v.boolean()),
});
export type Run = v.InferOutput<typeof Run>;
export type RunStatus = Run["status"];

export const runPaths = {
  record: (id: string): string => `${layout.runs}/${id}.json`,
  results: (id: string): string => `${layout.runs}/${id}.results`,
  folder: (id: string): string => `${layout.runs}/${id}.running`,
  started: (id: string): string => `${layout.runs}/${id}.running/started.json`,
  /** What it is doing, a line at a time. */
  progress: (id: string): string => `${layout.runs}/${id}.running/progress`,
  /** Making this file asks the run to stop. */
  stop: (id: string): string => `${layout.runs}/${id}.running/stop`,
};

const markOf = (owner: string): string => hashText(owner).slice(0, 8);

/** Ids sort by time, and end in a mark of whoever wanted the run. */
export function newRunId(owner: string): string {
  return `${Date.now().toString(36)}${Math.random().toString(36).slice(2, 6)}-${markOf(owner)}`;
}

export function isOwnedBy(owner: string, id: string): boolean {
  return id.endsWith(markOf(owner));
}

/** The ids of the runs that are over, or of those that have a `.running` folder, oldest first. */
export function runIds(root: string, ending: ".json" | ".running"): string[] {
  const names = exists(root, layout.runs) ? readdirSync(join(root, layout.runs)) : [];
  return names
    .flatMap((name) => (name.endsWith(ending) ? name.slice(0, -ending.length) : []))
    .sort();
}

export function readRun(root: string, id: string): Run | undefined {
  return readJson(root, runPaths.record(id), Run);
}

/** Whether a run is going on. One whose process has died is not. */
export function isRunLive(root: string, id: string): boolean {
  return exists(root, runPaths.folder(id)) && !isDead(join(root, runPaths.folder(id)));
}

export function liveRuns(root: string): Started[] {
  return runIds(root, ".running")
    .filter((id) => isRunLive(root, id))
    .flatMap((id) => readJson(root, runPaths.started(id), Started) ?? []);
}
