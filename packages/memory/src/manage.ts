import { join, posix } from "node:path";
import type { Context, Report } from "@peaks/runtime-fs";
import { exists, move, PeaksError, relativePath } from "@peaks/runtime-fs";
import { commandLine, isId } from "@peaks/text";
import { changeStore } from "./catalog.js";
import { ARCHIVE, idOf } from "./files.js";
import { DEFAULT_KIND } from "./kinds.js";
import type { Fact, Note } from "./note.js";
import { bodyOf } from "./note.js";
import type { Placed } from "./save.js";
import { saveNotes } from "./save.js";
import { readStore } from "./store.js";

/** The note with this name, else the one with this file name. */
function findNote(root: string, name: string): Note {
  const { notes } = readStore(root);
  const file = name.replace(/\.md$/, "");
  const byStem = notes.filter(({ path }) => posix.parse(path).name === file);
  const note =
    notes.find((one) => one.name === name) ??
    notes.find(({ path }) => idOf(path) === file || path === name) ??
    (byStem.length === 1 ? byStem[0] : undefined);
  if (note) return note;
  // A word that starts with a dash would be read as a flag.
  const query = name.replace(/^-+/, "") || name;
  throw new PeaksError("MEMORY_NOT_FOUND", `No note is named ${JSON.stringify(name)}.`, {
    nextActions: [commandLine("peaks", "memory", "search", query)],
  });
}

export async function addMemory(
  { root }: Context,
  { title, kind, body = "" }: Pick<Fact, "title"> & Partial<Pick<Fact, "kind" | "body">>,
): Promise<Report<Partial<Placed>>> {
  const { placed, warnings } = await saveNotes(root, [
    { title, kind: kind?.trim() || DEFAULT_KIND, body },
  ]);
  return { data: { ...placed[0] }, warnings };
}

export function showMemory(
  { root }: Context,
  wanted: string,
): Report<Omit<Note, "root" | "stamp" | "validHeader"> & Fact> {
  const found = findNote(root, wanted);
  const { root: place, stamp: _stamp, validHeader: _valid, ...note } = found;
  return {
    data: { ...note, body: bodyOf(found), path: relativePath(root, join(place, note.path)) },
  };
}

/** Moves a note to `archived/`, in the checkout that holds it. */
export async function forgetMemory(
  { root }: Context,
  wanted: string,
): Promise<Report<{ name: string; path: string }>> {
  // A call that was cut short has moved the note, and still has to take it out of the index.
  if (isId(wanted) && exists(root, `${ARCHIVE}/${wanted}.md`))
    await changeStore(root, () => ({ warnings: [] }));
  const place = findNote(root, wanted).root;
  return changeStore(place, () => {
    const { name, path } = findNote(root, wanted);
    const stem = `${ARCHIVE}/${idOf(path)}`;
    let to = `${stem}.md`;
    for (let n = 2; !move(place, path, to); n++) to = `${stem}-${n}.md`;
    return { data: { name, path: relativePath(root, join(place, to)) }, warnings: [] };
  });
}
