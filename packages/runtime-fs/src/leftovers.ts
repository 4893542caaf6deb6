import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { resolveInside } from "./contain.js";
import { attempt } from "./errors.js";
import { rootMarkers } from "./layout.js";
import { isTempFile } from "./write.js";

/** A holder renews its lock every second, so one this old has lost its process. */
export const DEAD_AFTER_MS = 6000;

/** Whether the lock folder or temporary file at this absolute path was left by a dead process. */
export function isAbandoned(path: string): boolean {
  const info = statSync(path, { throwIfNoEntry: false });
  return info !== undefined && Math.abs(Date.now() - info.mtimeMs) > DEAD_AFTER_MS;
}

function entriesOf(root: string, folder: string) {
  try {
    return readdirSync(join(root, folder), { withFileTypes: true });
  } catch {
    // It is not there, has just been removed, or is not ours to read.
    return undefined;
  }
}

/** Browser profiles are large, and have locks of their own. */
function leftoversIn(root: string, folder: string): string[] {
  if (folder.endsWith("/playwright-userdata")) return [];
  const entries = entriesOf(root, folder);
  if (entries?.length === 0 && folder.endsWith(".lock")) return [folder];
  return (entries ?? []).flatMap((entry) => {
    const path = `${folder}/${entry.name}`;
    if (entry.isDirectory()) return leftoversIn(root, path);
    return isTempFile(entry.name) ? path : [];
  });
}

/** The locks and unfinished writes that killed processes have left in the folders of peaks. */
export function findLeftovers(root: string): string[] {
  return [...rootMarkers, "openspec"]
    .filter((folder) => typeof attempt(() => resolveInside(root, folder)) === "string")
    .flatMap((folder) => leftoversIn(root, folder))
    .filter((path) => isAbandoned(join(root, path)));
}
