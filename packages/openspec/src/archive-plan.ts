import type { Context } from "@peaks/runtime-fs";
import { exists, FORMAT_VERSION, formatJson, readJson, readText } from "@peaks/runtime-fs";
import { hashText } from "@peaks/text";
import * as v from "valibot";
import { METADATA, readChange } from "./change.js";
import type { SpecUpdate } from "./inspect.js";
import { conflictsOf, inspect } from "./inspect.js";
import { describeIssue, isError } from "./issue.js";
import { localDate, paths, specPath } from "./paths.js";
import { taskProgress } from "./tasks.js";

/**
 * Written into the change's folder before the first spec is touched. Merging a delta twice can
 * fail or do harm, so after a crash this tells which specs are done.
 */
export const JOURNAL = ".peaks-archiving.json";

const Journal = v.object({ merged: v.array(v.string()) });

export interface ArchivePlan {
  from: string;
  to: string;
  /** The specs that change. */
  updates: SpecUpdate[];
  journal: string;
  /** The problems that `--allow-incomplete` does not waive. */
  faults: string[];
  openTasks: number;
  warnings: string[];
}

export function planArchive({ root, now }: Context, id: string): ArchivePlan {
  const change = readChange(root, id);
  const { folder, documents } = change;
  const receipt = (delta: string, spec: string | undefined): string =>
    hashText(JSON.stringify([delta, readText(root, delta), spec]));
  const merged = readJson(root, `${folder}/${JOURNAL}`, Journal)?.merged ?? [];
  const done = change.deltas
    .filter(({ path, capability }) =>
      merged.includes(receipt(path, readText(root, specPath(capability)))),
    )
    .map(({ path }) => path);

  const inspection = inspect(root, change);
  const issues = inspection.issues.filter(({ path }) => !done.includes(path));
  const pending = inspection.updates.filter(({ from }) => !done.includes(from));
  const updates = pending.filter(({ current, next }) => current !== next);
  // OpenSpec archives a change that says nothing about specs, though it does not call it valid.
  const silent =
    ![...documents.keys()].some((name) => name.startsWith("specs/")) &&
    !documents.get(METADATA)?.includes("skip_specs");
  const errors = silent ? [] : issues.filter(isError);

  const to = `${paths.archive}/${/^\d{4}-\d\d-\d\d-/.test(id) ? id : `${localDate(now())}-${id}`}`;
  const { completedTasks, totalTasks } = taskProgress(documents.get("tasks.md"));
  const receipts = updates.map(({ from, next }) => receipt(from, next));
  return {
    from: folder,
    to,
    updates,
    journal: formatJson({ version: FORMAT_VERSION, merged: [...merged, ...receipts] }),
    faults: [
      ...[...errors, ...conflictsOf(pending)].map(describeIssue),
      ...(exists(root, to) ? [`${to} exists. Rename the change's folder.`] : []),
    ],
    openTasks: totalTasks - completedTasks,
    warnings: [
      ...(silent || errors.length === 0 ? issues.map(describeIssue) : []),
      ...pending.flatMap(({ from, warnings }) => warnings.map((warning) => `${from}: ${warning}`)),
    ],
  };
}
