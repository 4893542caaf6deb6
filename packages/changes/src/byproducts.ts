import type { Difference } from "@peaks/git";
import { FORMAT_VERSION, layout, readJson, updateJson } from "@peaks/runtime-fs";
import * as v from "valibot";

const PATH = `${layout.runtime}/byproducts.json`;

/** The untracked files that check runs made, each with the content id that a run last left. */
const File = v.object({ version: v.number(), files: v.record(v.string(), v.string()) });

export type Byproducts = ReadonlyMap<string, string>;

const outputName =
  /(^|[/._-])(cache|te?mp|coverage|logs?|reports?|results?|out|output|dist|build|target)([/._-]|$)/i;
const codeName = /\.([cm]?[jt]sx?|vue|svelte|py|go|rs|java|kt|rb|php|cs|swift|c|cc|cpp|h|sh|sql)$/i;

export function readByproducts(root: string): Byproducts {
  return new Map(Object.entries(readJson(root, PATH, File)?.files ?? {}));
}

/** Whether a difference is only a run's output. Generated code counts again once someone edits it. */
export function isByproduct({ path, after, tracked }: Difference, known: Byproducts): boolean {
  if (tracked || !known.has(path)) return false;
  return (
    after === null ||
    after === known.get(path) ||
    !codeName.test(path) ||
    /^(target|coverage)\//.test(path)
  );
}

/** Whether a difference that arose during a check run is the run's own output. */
export function madeByRun({ path, before, tracked }: Difference, known: Byproducts): boolean {
  if (tracked) return false;
  // An earlier run by hand leaves the same files, which this run then rewrites.
  const isOutput = outputName.test(codeName.test(path) ? path.replace(/[^/]*$/, "") : path);
  return before === null || known.has(path) || (isOutput && !/(^|\/)src\//.test(path));
}

export async function recordByproducts(root: string, made: readonly Difference[]): Promise<void> {
  const entries = made.map(({ path, after }) => [path, after ?? ""]);
  await updateJson(root, PATH, File, (file) => ({
    version: FORMAT_VERSION,
    files: { ...file?.files, ...Object.fromEntries(entries) },
  }));
}
