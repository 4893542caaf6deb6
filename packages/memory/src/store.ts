import { attempt, exists, mainCheckout, PeaksError } from "@peaks/runtime-fs";
import { Memo, readCache, stampOf, writeCache } from "@peaks/runtime-fs/cache";
import { count, nameSome } from "@peaks/text";
import * as v from "valibot";
import { ARCHIVE, idOf, notePaths, readNoteBytes } from "./files.js";
import type { Header, Note } from "./note.js";
import { parseNote } from "./note.js";

const CACHE = "memory-notes.v1";

const Cached: v.GenericSchema<Header> = v.object({
  name: v.string(),
  title: v.string(),
  description: v.optional(v.string()),
  kind: v.string(),
  sourceArtifact: v.optional(v.string()),
  validHeader: v.boolean(),
});

export interface Store {
  notes: Note[];
  warnings: string[];
}

/** Where notes claim one name, each goes by its path instead. */
function settleNames(notes: Note[]): void {
  const claims = new Map<string, number>();
  const claim = (name: string) => claims.set(name, (claims.get(name) ?? 0) + 1);
  for (const { name, path } of notes) {
    claim(name);
    if (idOf(path) !== name) claim(idOf(path));
  }
  for (const note of notes) if (claims.get(note.name) !== 1) note.name = idOf(note.path);
}

/** Every note. A linked worktree adds those of the main checkout that it neither has nor forgot. */
export function readStore(root: string): Store {
  const places = new Map(notePaths(root).map((path) => [path, root]));
  const main = mainCheckout(root);
  for (const path of main === root ? [] : notePaths(main)) {
    if (!places.has(path) && !exists(root, `${ARCHIVE}/${idOf(path)}.md`)) places.set(path, main);
  }
  const known = new Memo(Cached, readCache(root, CACHE));
  const notes: Note[] = [];
  const unreadable: string[] = [];
  for (const [path, place] of places) {
    const bytes = attempt(() => readNoteBytes(place, path));
    if (bytes instanceof PeaksError) unreadable.push(bytes.message);
    else if (bytes) {
      const stamp = stampOf(path, bytes);
      const header = known.get(stamp) ?? known.set(stamp, parseNote(path, bytes));
      notes.push({ root: place, path, stamp, ...header });
    }
  }
  if (known.changed) writeCache(root, CACHE, known.toBuffer());
  settleNames(notes);
  const invalid = notes.filter((note) => !note.validHeader).map(({ path }) => `${idOf(path)}.md`);
  const warnings = [
    unreadable.length > 0 && nameSome(unreadable, 3),
    invalid.length > 0 &&
      `${count(invalid.length, "note")} with invalid YAML frontmatter, read line by line: ${nameSome(invalid, 2)}.`,
  ];
  return { notes, warnings: warnings.filter((warning) => warning !== false) };
}
