import { join, posix } from "node:path";
import type { Context, Report } from "@peaks/runtime-fs";
import { exists, move, PeaksError, readText, relativePath } from "@peaks/runtime-fs";
import { action, count, isId, nameSome } from "@peaks/text";
import { readBlocks, type Skipped } from "./blocks.js";
import { DEFAULT_KIND, type Fact, type Note } from "./note.js";
import { changeStore, type Placed, planNotes, saveNotes } from "./save.js";
import { ARCHIVE, bodyOf, noteId, readStore } from "./store.js";

/** The note with this name, else the one with this file name. */
function findNote(root: string, name: string): Note {
  const { notes } = readStore(root);
  const file = name.replace(/\.md$/, "");
  const byStem = notes.filter(({ path }) => posix.parse(path).name === file);
  const note =
    notes.find((one) => one.name === name) ??
    notes.find(({ path }) => noteId(path) === file || path === name) ??
    (byStem.length === 1 ? byStem[0] : undefined);
  if (note) return note;
  // A word that starts with a dash would be read as a flag.
  const query = name.replace(/^-+/, "") || name;
  throw new PeaksError("MEMORY_NOT_FOUND", `No note is named ${JSON.stringify(name)}.`, {
    nextActions: [action("peaks memory search", query)],
  });
}

export async function addMemory(
  { root }: Context,
  { title, kind, body = "" }: Pick<Fact, "title"> & Partial<Pick<Fact, "kind" | "body">>,
): Promise<Report<Partial<Placed>>> {
  const fact = { title, kind: kind?.trim() || DEFAULT_KIND, body };
  const { placed, warnings } = await saveNotes(root, [fact]);
  return { data: { ...placed[0] }, warnings };
}

export function showMemory(
  { root }: Context,
  wanted: string,
): Report<Omit<Note, "root" | "stamp" | "validHeader"> & Fact> {
  const found = findNote(root, wanted);
  const { root: place, stamp: _stamp, validHeader: _valid, ...note } = found;
  const path = relativePath(root, join(place, note.path));
  return { data: { ...note, body: bodyOf(found), path } };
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
    const stem = `${ARCHIVE}/${noteId(path)}`;
    let to = `${stem}.md`;
    for (let n = 2; !move(place, path, to); n++) to = `${stem}-${n}.md`;
    return { data: { name, path: relativePath(root, join(place, to)) }, warnings: [] };
  });
}

export interface Extraction {
  applied: boolean;
  /** How many blocks hold a fact, whether it is new or not. */
  extractedCount: number;
  memories: Placed[];
  writtenFiles: string[];
  skipped: (Skipped & { file: string })[];
}

/** Turns the memory blocks of these documents into notes. Without `apply` it only says how. */
export async function extractMemories(
  { root }: Context,
  artifacts: readonly string[],
  apply = false,
): Promise<Report<Extraction>> {
  const files = [...new Set(artifacts.map((path) => relativePath(root, path)))];
  const texts = files.map((file) => readText(root, file));
  const missing = files.filter((_, at) => texts[at] === undefined);
  if (missing.length > 0) {
    throw new PeaksError("ARTIFACT_NOT_FOUND", `There is no file ${nameSome(missing)}.`);
  }
  const facts: Fact[] = [];
  const skipped: Extraction["skipped"] = [];
  for (const [at, file] of files.entries()) {
    const found = readBlocks(texts[at] ?? "");
    const sourceArtifact = file.startsWith("../") ? undefined : file;
    for (const fact of found.facts) facts.push({ ...fact, sourceArtifact });
    for (const block of found.skipped) skipped.push({ file, ...block });
  }
  const plan = apply ? await saveNotes(root, facts) : planNotes(root, facts);
  if (skipped.length > 0) plan.warnings.push(`Skipped ${count(skipped.length, "block")}.`);
  const paths = plan.files.map(({ path }) => path);
  const flags = files.flatMap((file) => ["--artifact", file]);
  const pending = !apply && paths.length > 0;
  return {
    data: {
      applied: apply,
      extractedCount: facts.length,
      memories: plan.placed,
      writtenFiles: apply ? paths : [],
      skipped,
    },
    warnings: plan.warnings,
    nextActions: pending ? [action("peaks memory extract", ...flags, "--apply")] : [],
  };
}
