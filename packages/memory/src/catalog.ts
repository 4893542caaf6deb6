import {
  attempt,
  editText,
  FORMAT_VERSION,
  formatJson,
  layout,
  makeFolder,
  PeaksError,
  readJson,
  withLock,
} from "@peaks/runtime-fs";
import * as v from "valibot";
import { groupByKind, isWarm } from "./kinds.js";
import type { Note } from "./note.js";
import { shorten } from "./note.js";
import { readStore } from "./store.js";

export const INDEX: string = `${layout.memory}/index.json`;

/** Sorted, and free of times and absolute paths, so that two branches' indexes merge. */
function formatIndex(notes: readonly Note[]): string {
  const entries = notes
    .toSorted((a, b) => (a.name < b.name ? -1 : 1))
    .map(({ name, kind, title, description = title, path }) => ({
      name,
      kind,
      description: shorten(description),
      sourcePath: path,
    }));
  const groups = [...groupByKind(entries)];
  return formatJson({
    version: FORMAT_VERSION,
    hot: Object.fromEntries(groups.filter(([kind]) => !isWarm(kind))),
    warm: Object.fromEntries(groups.filter(([kind]) => isWarm(kind))),
  });
}

/** Changes one checkout's notes under the store's lock, then makes its index anew from them. */
export function changeStore<T extends { warnings: string[] }>(
  root: string,
  change: () => T,
): Promise<T> {
  return withLock(root, INDEX, () => {
    const index = attempt(() => readJson(root, INDEX, v.unknown()));
    if (index instanceof PeaksError && index.code !== "DAMAGED_FILE") throw index;
    // Reading commands may fill this folder, but may not make it.
    attempt(() => makeFolder(root, layout.cache));
    const result = change();
    if (index instanceof PeaksError)
      result.warnings.push(`${INDEX} was damaged, and is made anew.`);
    editText(root, INDEX, () =>
      formatIndex(readStore(root).notes.filter((note) => note.root === root)),
    );
    return result;
  });
}
