import {
  attempt,
  editText,
  ensureLines,
  exists,
  FORMAT_VERSION,
  formatJson,
  layout,
  MAX_DOCUMENT_BYTES,
  makeFolder,
  PeaksError,
  readJson,
  withLock,
  writeText,
} from "@peaks/runtime-fs";
import { fileStem, hasSecret, normalize, oneLine, redact, slugify } from "@peaks/text";
import * as v from "valibot";
import { stringify } from "yaml";
import { type Label, shorten } from "./list.js";
import { type Fact, groupByKind, isWarm, kinds, type Note } from "./note.js";
import { bodyOf, noteId, readStore } from "./store.js";

const INDEX: string = `${layout.memory}/index.json`;

/** The index must stay under the limit for a document, and peaks itself reads the notes instead. */
const INDEX_BYTES = MAX_DOCUMENT_BYTES * 0.9;
/** An entry's line breaks and indentation. */
const LAYOUT_BYTES = 64;

function formatIndex(notes: readonly Note[]): string {
  const entries = notes
    .toSorted((a, b) => (a.name < b.name ? -1 : 1))
    .map(({ name, kind, title, description = title, path }) => ({
      name,
      kind,
      description: shorten(description),
      sourcePath: path,
    }));
  let room = INDEX_BYTES;
  const fits = (entry: object): boolean => {
    room -= Buffer.byteLength(JSON.stringify(entry)) + LAYOUT_BYTES;
    return room >= 0;
  };
  const groups = [...groupByKind(entries)].map(
    ([kind, group]) => [kind, group.filter(fits)] as const,
  );
  const omitted = entries.length - groups.reduce((sum, [, group]) => sum + group.length, 0);
  return formatJson({
    version: FORMAT_VERSION,
    omitted: omitted || undefined,
    hot: Object.fromEntries(groups.filter(([kind]) => !isWarm(kind))),
    warm: Object.fromEntries(groups.filter(([kind]) => isWarm(kind))),
  });
}

/** Changes one checkout's notes under the store's lock, then makes its index anew from them. */
export function changeStore<T extends { warnings: string[] }>(
  root: string,
  change: () => T,
): Promise<T> {
  return withLock(root, INDEX, () => {
    const index = attempt(() => readJson(root, INDEX, v.unknown()));
    if (index instanceof PeaksError && index.code !== "DAMAGED_FILE") throw index;
    // Reading commands may fill this folder, but may not make it.
    attempt(() => makeFolder(root, layout.cache));
    const result = change();
    if (index instanceof PeaksError)
      result.warnings.push(`${INDEX} was damaged, and is made anew.`);
    const own = readStore(root).notes.filter((note) => note.root === root);
    // The rule ignores itself too. Were it committed, it would go with a switch to an older branch.
    ensureLines(root, `${layout.memory}/.gitignore`, ["/index.json", "/.gitignore"]);
    // Where it is committed all the same, a merge keeps both sides, and the next write makes it anew.
    ensureLines(root, `${layout.memory}/.gitattributes`, ["/index.json merge=union"]);
    editText(root, INDEX, () => formatIndex(own));
    return result;
  });
}

/** Where a fact goes. It is not `new` if that note already says the same. */
export type Placed = Label & { path: string; new: boolean };

export interface NotePlan {
  placed: Placed[];
  files: { path: string; text: string }[];
  warnings: string[];
}

const NAME_LENGTH = 60;

function clean({ title, kind, body, sourceArtifact }: Fact): Fact {
  return {
    title: oneLine(redact(title)),
    kind: normalize(redact(kind)),
    body: redact(body).replace(/\r\n?/g, "\n").trim(),
    sourceArtifact,
  };
}

export function formatNote(name: string, { title, kind, body, sourceArtifact }: Fact): string {
  const header = { name, description: title, metadata: { type: kind, sourceArtifact } };
  return `---\n${stringify(header, { lineWidth: 0 })}---\n${body && `${body}\n`}`;
}

/** Decides on a file for each fact. It writes nothing. */
export function planNotes(root: string, facts: readonly Fact[]): NotePlan {
  const known = readStore(root).notes.map((note) => ({ ...note, body: () => bodyOf(note) }));
  // A file system that ignores case would take memory.md for the index page MEMORY.md.
  const names = ["memory", ...known.flatMap(({ name, path }) => [name, noteId(path)])];
  const taken = new Set(names.map((name) => name.normalize().toLowerCase()));
  const pathOf = (name: string): string => `${layout.memory}/${name}.md`;
  const plan: NotePlan = { placed: [], files: [], warnings: [] };
  for (const given of facts) {
    const fact = clean(given);
    const { title, kind, body } = fact;
    const namesakes = known.filter((note) => note.title.toLowerCase() === title.toLowerCase());
    const same = namesakes.find((note) => note.kind === kind && note.body() === body);
    if (same) {
      plan.placed.push({ name: same.name, title, kind, path: same.path, new: false });
      continue;
    }
    const stem = fileStem(slugify(title, NAME_LENGTH) || "note");
    let name = stem;
    for (let n = 2; taken.has(name) || exists(root, pathOf(name)); n++) name = `${stem}-${n}`;
    const path = pathOf(name);
    taken.add(name);
    known.push({ name, root, path, stamp: "", title, kind, validHeader: true, body: () => body });
    plan.placed.push({ name, title, kind, path, new: true });
    plan.files.push({ path, text: formatNote(name, fact) });
    const remarks = [
      namesakes[0] && `${name} has the same title as ${namesakes[0].name}. Both are kept.`,
      !kinds.includes(kind) && `${name} has a kind of its own, "${kind}".`,
      hasSecret(`${given.title}\n${given.body}`) && `A secret in ${name} is redacted.`,
    ];
    plan.warnings.push(...remarks.filter((remark) => typeof remark === "string"));
  }
  return plan;
}

export function saveNotes(root: string, facts: readonly Fact[]): Promise<NotePlan> {
  return changeStore(root, () => {
    const plan = planNotes(root, facts);
    for (const { path, text } of plan.files) writeText(root, path, text);
    return plan;
  });
}
