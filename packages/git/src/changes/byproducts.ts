import { FORMAT_VERSION, layout, readJson, updateJson } from "@peaks/runtime-fs";
import * as v from "valibot";
import type { Difference } from "../compare.js";
import { isAmongCode } from "./classes.js";

const PATH = `${layout.runtime}/byproducts.json`;

/** The untracked files that check runs made, each with the content id that a run last left. */
const File = v.object({ version: v.number(), files: v.record(v.string(), v.string()) });

export type Byproducts = ReadonlyMap<string, string>;

const outputFolder =
  /^(\.[^/]+|cache|te?mp|coverage|htmlcov|logs?|reports?|test-[\w-]+|out|dist|build|target)\//;
const outputFile =
  /cache|\.(log|tmp|pyc|lcov)$|(^|\/)(junit|coverage|test-?(results?|reports?))[^/]*$/i;
const codeFile =
  /\.([cm]?[jt]sx?|vue|svelte|html|css|py|go|rs|java|kt|rb|php|cs|swift|c|cc|cpp|h|sh|sql)$/i;

/** Whether a path's name alone shows that a tool writes it. */
function isOutput(path: string): boolean {
  return (
    outputFolder.test(path) || (outputFile.test(path) && !codeFile.test(path) && !isAmongCode(path))
  );
}

export function readByproducts(root: string): Byproducts {
  return new Map(Object.entries(readJson(root, PATH, File)?.files ?? {}));
}

/** Whether a difference is only a run's output. What could be code counts again once someone edits it. */
export function isByproduct({ path, after, tracked }: Difference, known: Byproducts): boolean {
  if (tracked || !known.has(path)) return false;
  if (after === null || after === known.get(path) || isOutput(path)) return true;
  return !codeFile.test(path) && !isAmongCode(path);
}

/** Whether a difference that arose during a check run is the run's own output. */
export function madeByRun(difference: Difference, known: Byproducts): boolean {
  const { path, before, tracked } = difference;
  if (tracked) return false;
  // An earlier run, perhaps by hand, leaves the same files, which this run then rewrites.
  return before === null || isOutput(path) || isByproduct({ ...difference, after: before }, known);
}

export async function recordByproducts(root: string, made: readonly Difference[]): Promise<void> {
  const entries = made.map(({ path, after }) => [path, after ?? ""]);
  await updateJson(root, PATH, File, (file) => ({
    version: FORMAT_VERSION,
    files: { ...file?.files, ...Object.fromEntries(entries) },
  }));
}
