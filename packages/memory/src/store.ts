import { attempt, count, exists, mainCheckout, nameSome, PeaksError } from "@peaks/runtime-fs";
import { ARCHIVE, idOf, notePaths, readNoteText, sieveFor } from "./files.js";
import { type Note, parseNote } from "./note.js";

export interface Filter {
  kind?: string;
  /** A note that holds none of these pieces of text may come without its body. */
  pieces?: readonly string[];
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
export function readStore(root: string, { kind, pieces }: Filter = {}): Store {
  const places = new Map(notePaths(root).map((path) => [path, root]));
  const main = mainCheckout(root);
  for (const path of main === root ? [] : notePaths(main)) {
    if (!places.has(path) && !exists(root, `${ARCHIVE}/${idOf(path)}.md`)) places.set(path, main);
  }
  const sieve = pieces && sieveFor(pieces);
  const notes: Note[] = [];
  const unreadable: string[] = [];
  for (const [path, place] of places) {
    const text = attempt(() => readNoteText(place, path, sieve));
    if (text instanceof PeaksError) unreadable.push(text.message);
    else if (text !== undefined) notes.push(parseNote(place, path, text));
  }
  settleNames(notes);
  const invalid = notes.filter((note) => !note.validHeader).map(({ path }) => `${idOf(path)}.md`);
  const warnings = [
    unreadable.length > 0 && nameSome(unreadable, 3),
    invalid.length > 0 &&
      `${count(invalid.length, "note")} with invalid YAML frontmatter, read line by line: ${nameSome(invalid, 2)}.`,
  ];
  const wanted = kind?.trim().toLowerCase();
  return {
    notes: wanted ? notes.filter((note) => note.kind === wanted) : notes,
    warnings: warnings.filter((warning) => warning !== false),
  };
}
