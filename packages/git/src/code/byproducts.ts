import { FORMAT_VERSION, layout, readJson, updateJson } from "@peaks/runtime-fs";
import * as v from "valibot";
import { isAmongCode, isCodeFile } from "../classes.js";
import { type FileChange, idOf } from "./file-change.js";

const PATH = `${layout.runtime}/byproducts.json`;

/** The untracked files that check runs made, each with the content id that a run last left. */
const File = v.object({ version: v.number(), files: v.record(v.string(), v.string()) });

export type Byproducts = ReadonlyMap<string, string>;

const outputFolder =
  /^(\.(?!github|ci|husky)[^/]+|cache|te?mp|logs?|reports?|test-(results?|reports?|output))\/|(^|\/)(coverage|htmlcov|out|dist|build|target|\.gradle|\.turbo|[^/]+\.egg-info)\//;
const outputFile =
  /cache|\.(log|tmp|pyc|lcov|pid)$|stamp$|(^|\/)(junit|coverage|test-?(results?|reports?))[^/]*$/i;

/** Whether a path's name alone shows that a tool writes it. */
export function isOutput(path: string): boolean {
  const folder = outputFolder.exec(path);
  // `src/build/index.js` is source, whatever its folder is called.
  if (folder)
    return folder[0].includes(".egg-info") || !isAmongCode(`${path.slice(0, folder.index)}/file`);
  return outputFile.test(path) && !isCodeFile(path) && !isAmongCode(path);
}

export function readByproducts(root: string): Byproducts {
  return new Map(Object.entries(readJson(root, PATH, File)?.files ?? {}));
}

/** Whether an uncommitted file is only a run's output. It counts again once someone else writes it, unless its name shows a tool's file. */
export function isByproduct({ path, before, after }: FileChange, known: Byproducts): boolean {
  if (before !== null || !known.has(path)) return false;
  return after === null || idOf(after) === known.get(path) || isOutput(path);
}

export async function recordByproducts(root: string, made: readonly FileChange[]): Promise<void> {
  const files = Object.fromEntries(made.map(({ path, after }) => [path, after ? idOf(after) : ""]));
  await updateJson(root, PATH, File, (file) => ({
    version: FORMAT_VERSION,
    files: { ...file?.files, ...files },
  }));
}
