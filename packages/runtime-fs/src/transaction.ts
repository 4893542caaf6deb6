import { rmdirSync } from "node:fs";
import { join, posix } from "node:path";
import { resolveInside } from "./contain.js";
import { exists, readText } from "./read.js";
import { editText } from "./update.js";
import { remove } from "./write.js";

/** A file's new text, or `undefined` to delete it. */
export type FileEdit = [path: string, text: string | undefined];

/** Removes a folder and its parents for as long as they are empty, stopping short of `keep`. */
function prune(root: string, folder: string, keep: string): void {
  if (!folder.startsWith(`${keep}/`)) return;
  try {
    if (exists(root, folder)) rmdirSync(join(root, folder));
  } catch {
    return;
  }
  prune(root, posix.dirname(folder), keep);
}

/**
 * Makes the edits and then calls `finish`. If anything fails, the files are put back. A deletion
 * takes the folders that it empties with it, up to `keep`. The caller holds the lock.
 */
export function editAll(root: string, keep: string, edits: FileEdit[], finish?: () => void): void {
  const make = ([path, text]: FileEdit): void => {
    if (text !== undefined) editText(root, path, () => text);
    else {
      remove(root, path);
      prune(root, posix.dirname(path), keep);
    }
  };
  for (const [path] of edits) resolveInside(root, path);
  const undo: FileEdit[] = [];
  try {
    for (const edit of edits) {
      const before = readText(root, edit[0]);
      make(edit);
      undo.unshift([edit[0], before]);
    }
    finish?.();
  } catch (error) {
    undo.forEach(make);
    throw error;
  }
}
