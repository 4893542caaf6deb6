import { closeSync, constants, openSync, readdirSync, readSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { fileInfo, layout, readText } from "@peaks/runtime-fs";

export const ARCHIVE: string = `${layout.memory}/archived`;

/** The paths of one checkout's notes, sorted by folder and name. */
export function notePaths(
  root: string,
  folder: string = layout.memory,
  seen: string[] = [],
): string[] {
  if (!fileInfo(root, folder)?.isDirectory()) return [];
  const real = realpathSync.native(join(root, folder));
  if (seen.includes(real)) return [];
  const names = readdirSync(real).sort();
  const isNote = (name: string): boolean => /\.md$/i.test(name);
  return [
    ...names
      .filter((name) => isNote(name) && name !== "MEMORY.md")
      .map((name) => `${folder}/${name}`),
    ...names
      .filter((name) => !isNote(name) && name !== "archived")
      .flatMap((name) => notePaths(root, `${folder}/${name}`, [...seen, real])),
  ];
}

/** A note's path inside the memory folder, without `.md`. No two notes share one. */
export function idOf(path: string): string {
  return path.slice(layout.memory.length + 1, -".md".length);
}

const scratch = Buffer.allocUnsafe(64 * 1024);

function readSmall(file: string): Buffer | undefined {
  try {
    const handle = openSync(file, constants.O_NONBLOCK);
    try {
      const size = readSync(handle, scratch, 0, scratch.length, 0);
      return size < scratch.length ? scratch.subarray(0, size) : undefined;
    } finally {
      closeSync(handle);
    }
  } catch {
    return undefined;
  }
}

/** A note's file, or `undefined` if it is gone. The next call overwrites these bytes. */
export function readNoteBytes(root: string, path: string): Buffer | undefined {
  const small = readSmall(`${root}/${path}`);
  if (small) return small;
  // This one reads large files, and names the cause of a failure.
  const text = readText(root, path);
  return text === undefined ? undefined : Buffer.from(text);
}
