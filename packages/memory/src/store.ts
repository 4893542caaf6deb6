import { attempt, exists, mainCheckout, PeaksError } from "@peaks/runtime-fs";
import { count, nameSome } from "@peaks/text";
import { ARCHIVE, idOf, notePaths, readNoteBytes } from "./files.js";
import type { Note } from "./note.js";
import { parseNote } from "./note.js";

export interface Filter {
  kind?: string;
  /** Is shown each wanted note with its file, for a caller that would read them all again. */
  visit?(note: Note, bytes: Buffer): void;
}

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
export function readStore(root: string, { kind, visit }: Filter = {}): Store {
  const places = new Map(notePaths(root).map((path) => [path, root]));
  const main = mainCheckout(root);
  for (const path of main === root ? [] : notePaths(main)) {
    if (!places.has(path) && !exists(root, `${ARCHIVE}/${idOf(path)}.md`)) places.set(path, main);
  }
  const wanted = kind?.trim().toLowerCase();
  const isWanted = (note: Note): boolean => !wanted || note.kind === wanted;
  const notes: Note[] = [];
  const unreadable: string[] = [];
  for (const [path, place] of places) {
    const bytes = attempt(() => readNoteBytes(place, path));
    if (bytes instanceof PeaksError) unreadable.push(bytes.message);
    else if (bytes) {
      const note = parseNote(place, path, bytes);
      notes.push(note);
      if (isWanted(note)) visit?.(note, bytes);
    }
  }
  settleNames(notes);
  const invalid = notes.filter((note) => !note.validHeader).map(({ path }) => `${idOf(path)}.md`);
  const warnings = [
    unreadable.length > 0 && nameSome(unreadable, 3),
    invalid.length > 0 &&
      `${count(invalid.length, "note")} with invalid YAML frontmatter, read line by line: ${nameSome(invalid, 2)}.`,
  ];
  return {
    notes: notes.filter(isWanted),
    warnings: warnings.filter((warning) => warning !== false),
  };
}
