import { exists, layout, writeText } from "@peaks/runtime-fs";
import { fileStem, hasSecret, normalize, oneLine, redact, slugify } from "@peaks/text";
import { stringify } from "yaml";
import { changeStore } from "./catalog.js";
import { idOf } from "./files.js";
import { kinds } from "./kinds.js";
import type { Fact } from "./note.js";
import { bodyOf } from "./note.js";
import { readStore } from "./store.js";

/** Where a fact goes. It is not `new` if that note already says the same. */
export interface Placed {
  name: string;
  title: string;
  kind: string;
  path: string;
  new: boolean;
}

export interface Plan {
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
export function planNotes(root: string, facts: readonly Fact[]): Plan {
  const known = readStore(root).notes.map((note) => ({ ...note, body: () => bodyOf(note) }));
  // A file system that ignores case would take memory.md for the index page MEMORY.md.
  const names = ["memory", ...known.flatMap(({ name, path }) => [name, idOf(path)])];
  const taken = new Set(names.map((name) => name.normalize().toLowerCase()));
  const pathOf = (name: string): string => `${layout.memory}/${name}.md`;
  const plan: Plan = { placed: [], files: [], warnings: [] };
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

export function saveNotes(root: string, facts: readonly Fact[]): Promise<Plan> {
  return changeStore(root, () => {
    const plan = planNotes(root, facts);
    for (const { path, text } of plan.files) writeText(root, path, text);
    return plan;
  });
}
