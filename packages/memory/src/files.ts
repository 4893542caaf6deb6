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

const undecoded = (text: string): string =>
  /^[ -~]*$/.test(text) ? text : Buffer.from(text).toString("latin1");

/** A pattern over undecoded bytes for text that holds any of these pieces, in any case. */
export function sieveFor(pieces: readonly string[]): RegExp | undefined {
  // Outside ASCII, bytes do not show which letters differ only in case.
  const cased = (piece: string): boolean => {
    const foreign = piece.replace(/\w/g, "");
    return foreign !== foreign.toUpperCase();
  };
  if (pieces.some(cased)) return undefined;
  return new RegExp(pieces.map(undecoded).join("|"), "i");
}

const scratch = Buffer.allocUnsafe(64 * 1024);

/** Reads a file into `scratch`. Gives its size, or `undefined` if that cannot be done. */
function readSmall(file: string): number | undefined {
  try {
    const handle = openSync(file, constants.O_NONBLOCK);
    try {
      const size = readSync(handle, scratch, 0, scratch.length, 0);
      return size < scratch.length ? size : undefined;
    } finally {
      closeSync(handle);
    }
  } catch {
    return undefined;
  }
}

/**
 * A note's text, or only its frontmatter if the `sieve` finds nothing in it. Decoding and holding
 * bodies that cannot match would be most of a search's time.
 */
export function readNoteText(root: string, path: string, sieve?: RegExp): string | undefined {
  const size = readSmall(`${root}/${path}`);
  // This one reads large files, and names the cause of a failure.
  if (size === undefined) return readText(root, path);
  if (!sieve || sieve.test(undecoded(idOf(path)))) return scratch.toString("utf8", 0, size);
  const bytes = scratch.toString("latin1", 0, size);
  const closing = sieve.test(bytes) ? -1 : bytes.indexOf("\n---", bytes.indexOf("---") + 1);
  return scratch.toString("utf8", 0, closing < 0 ? size : closing + "\n---".length);
}
