import { type Dirent, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { resolveInside } from "./contain.js";
import { attempt } from "./errors.js";
import { isHolder, isKnownAlive } from "./holder.js";
import { rootMarkers } from "./layout.js";
import { isTempFile } from "./write.js";

/** A holder that is not busy renews its lock every second. */
const UNRENEWED_AFTER_MS = 6000;

/** What is in the folder at this absolute path, if it can be read. */
export function entriesOf(folder: string): Dirent[] | undefined {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    // It is not there, has just been removed, or is not ours to read.
    return undefined;
  }
}

/**
 * Whether the lock folder or temporary file at this absolute path was left by a dead process:
 * nothing has touched it for some seconds, and it names no holder that is known to be alive.
 */
export function isDead(path: string): boolean {
  const info = statSync(path, { throwIfNoEntry: false });
  if (!info || Math.abs(Date.now() - info.mtimeMs) <= UNRENEWED_AFTER_MS) return false;
  return !entriesOf(path)?.some(({ name }) => isKnownAlive(name));
}

/** Browser profiles are large, and have locks of their own. */
function leftoversIn(root: string, folder: string): string[] {
  if (folder.endsWith("/playwright-userdata")) return [];
  const entries = entriesOf(join(root, folder));
  if (folder.endsWith(".lock") && entries?.every(({ name }) => isHolder(name))) return [folder];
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
    .filter((path) => isDead(join(root, path)));
}
