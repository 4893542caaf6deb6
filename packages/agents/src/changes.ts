import { lstatSync, readdirSync } from "node:fs";
import { join, posix } from "node:path";
import { editText, readText, remove, resolveInside, withLock } from "@peaks/runtime-fs";

/** How a file should be. With no text it should be absent. */
export interface FileState {
  path: string;
  text?: string;
}

export interface Change {
  path: string;
  action: "create" | "update" | "remove";
}

export interface Plan {
  files: FileState[];
  warnings: string[];
}

function pending(root: string, files: FileState[]): (FileState & Change)[] {
  return files.flatMap(({ path, text }) => {
    const before = readText(root, path);
    if (before === text) return [];
    resolveInside(root, path);
    const written = before === undefined ? "create" : "update";
    return { path, text, action: text === undefined ? "remove" : written };
  });
}

/** Removes a file, and each folder that this leaves empty. A link that the user made stays. */
function removeUpward(root: string, path: string): void {
  remove(root, path);
  const folder = posix.dirname(path);
  const place = join(root, folder);
  // Two hosts' skill folders may be one, by a link, and so this one may be gone already.
  const isFolder = lstatSync(place, { throwIfNoEntry: false })?.isDirectory();
  if (folder !== "." && isFolder && readdirSync(place).length === 0) removeUpward(root, folder);
}

/** Carries a plan out. Whatever would refuse it is found before the first write. */
export async function carryOut(
  root: string,
  plan: () => Plan,
  dryRun = false,
): Promise<{ changes: Change[]; warnings: string[] }> {
  const run = (write: boolean): { changes: Change[]; warnings: string[] } => {
    const { files, warnings } = plan();
    const changes = pending(root, files);
    for (const { path, text } of write ? changes : []) {
      if (text === undefined) removeUpward(root, path);
      else editText(root, path, () => text);
    }
    return { changes: changes.map(({ path, action }) => ({ path, action })), warnings };
  };
  const preview = run(false);
  if (dryRun || preview.changes.length === 0) return preview;
  return withLock(root, ".peaks-install", () => run(true));
}
