import { readdirSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { exists, fileInfo, layout, mainCheckout, orWarn, readListed } from "@peaks/runtime-fs";
import { Memo, readCache, stampOf, writeCache } from "@peaks/runtime-fs/cache";
import { count, nameSome } from "@peaks/text";
import { bodyIn, Header, type Note, parseNote } from "./note.js";

export const ARCHIVE: string = `${layout.memory}/archived`;

/** The paths of one checkout's notes, sorted by folder and name. */
function notePaths(root: string, folder: string = layout.memory, seen: string[] = []): string[] {
  if (!fileInfo(root, folder)?.isDirectory()) return [];
  const real = realpathSync.native(join(root, folder));
  if (seen.includes(real)) return [];
  const names = readdirSync(real).sort();
  const isNote = (name: string): boolean => /\.md$/i.test(name);
  const notes = names.filter((name) => isNote(name) && name !== "MEMORY.md");
  const others = names.filter((name) => !isNote(name) && name !== "archived");
  return [
    ...notes.map((name) => `${folder}/${name}`),
    ...others.flatMap((name) => notePaths(root, `${folder}/${name}`, [...seen, real])),
  ];
}

/** A note's path inside the memory folder, without `.md`. No two notes share one. */
export function noteId(path: string): string {
  return path.slice(layout.memory.length + 1, -".md".length);
}

/** Reads a note's body. One that has just been removed has none. */
export function bodyOf({ root, path }: Note): string {
  const bytes = readListed(root, path);
  return bytes ? bodyIn(bytes) : "";
}

const CACHE = "memory-notes.v1";

/** Where notes claim one name, each goes by its path instead. */
function settleNames(notes: Note[]): void {
  const claims = new Map<string, number>();
  const claim = (name: string) => claims.set(name, (claims.get(name) ?? 0) + 1);
  for (const { name, path } of notes) {
    claim(name);
    if (noteId(path) !== name) claim(noteId(path));
  }
  for (const note of notes) if (claims.get(note.name) !== 1) note.name = noteId(note.path);
}

/** Every note. A linked worktree adds those of the main checkout that it neither has nor forgot. */
export function readStore(root: string): { notes: Note[]; warnings: string[] } {
  const places = new Map(notePaths(root).map((path) => [path, root]));
  const main = mainCheckout(root);
  for (const path of main === root ? [] : notePaths(main)) {
    if (!places.has(path) && !exists(root, `${ARCHIVE}/${noteId(path)}.md`)) places.set(path, main);
  }
  const known = new Memo(Header, readCache(root, CACHE));
  const notes: Note[] = [];
  const unreadable: string[] = [];
  for (const [path, place] of places) {
    const bytes = orWarn(unreadable, () => readListed(place, path));
    if (!bytes) continue;
    const stamp = stampOf(path, bytes);
    const header = known.get(stamp) ?? known.set(stamp, parseNote(path, bytes));
    notes.push({ root: place, path, stamp, ...header });
  }
  if (known.changed) writeCache(root, CACHE, known.toBuffer());
  settleNames(notes);
  const invalid = notes.filter((note) => !note.validHeader).map(({ path }) => `${noteId(path)}.md`);
  const warnings = [
    unreadable.length > 0 && nameSome(unreadable, 3),
    invalid.length > 0 &&
      `${count(invalid.length, "note")} with invalid YAML frontmatter, read line by line: ${nameSome(invalid, 2)}.`,
  ];
  return { notes, warnings: warnings.filter((warning) => warning !== false) };
}
