import { withTempFiles } from "@peaks/runtime-fs";
import { contentOf } from "../file-names.js";
import { git } from "../run.js";
import { type FileChange, modeOf } from "./file-change.js";
import type { Store } from "./store.js";

/** Changes that end in the working tree, as a unified diff. */
export function diffText(store: Store, changes: readonly FileChange[]): string {
  const { repo } = store;
  const files = new Map<string, Buffer>();
  const remarks: string[] = [];
  for (const { path, before, after } of changes) {
    const old = before && store.read(path, before);
    const fresh = after && (store.read(path, after) ?? contentOf(repo.root, path));
    if (before && after && modeOf(before) !== modeOf(after))
      remarks.push(`${path}: mode ${modeOf(before)} became ${modeOf(after)}\n`);
    if (old === undefined || fresh === undefined)
      remarks.push(`${path} changed, and cannot be shown\n`);
    else {
      if (old) files.set(`a/${path}`, old);
      if (fresh) files.set(`b/${path}`, fresh);
    }
  }
  const diff = ["diff", "--no-index", "--no-prefix", "--no-color", "--no-ext-diff", "--", "a", "b"];
  const text = withTempFiles(
    { "a/.keep": "", "b/.keep": "", ...Object.fromEntries(files) },
    (cwd) => git(repo, diff, { cwd, alsoFine: 1 }),
  );
  return remarks.join("") + text;
}
