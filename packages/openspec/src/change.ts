import { listFiles, listFolders, readText } from "@peaks/runtime-fs";
import type { Line } from "@peaks/text";
import { parseLines } from "@peaks/text";
import type { Named, Requirement } from "./outline.js";
import {
  blocks,
  cleanName,
  parseRequirements,
  REQUIREMENT,
  SECTION,
  source,
  specLines,
  titleOf,
  upTo,
} from "./outline.js";
import { findChange } from "./paths.js";

/** What one `spec.md` of a change does to a capability. */
export interface Delta {
  purpose: string | undefined;
  added: Requirement[];
  modified: Requirement[];
  removed: Named[];
  renamed: { from: Named; to: Named }[];
  /** Whether it has any of the four delta sections, even an empty one. */
  hasSections: boolean;
  /** FROM lines with no TO, and the reverse. */
  halfRenames: Named[];
  /** Requirements outside the delta sections. */
  strays: Named[];
}

const DELTA_SECTION = /^(?:added|modified|removed|renamed) requirements$/;

/** The requirement that a line names after `lead`, with or without backticks. */
function mention({ text, number }: Line, lead: RegExp): Named | undefined {
  const rest = text.trim().replace(lead, "");
  const name = lead.test(text.trim()) && /^`?###\s*Requirement:(.+)/.exec(rest)?.[1];
  return name ? { name: cleanName(name.replace(/`$/, "")), line: number } : undefined;
}

/** The requirement that a line of the REMOVED section names, as a header or in a list. */
function removedOn(line: Line): Named[] | Named {
  if (REQUIREMENT.test(line.text)) return parseRequirements([line]);
  return mention(line, /^[-*+]\s*/) ?? [];
}

function parseRenames(sections: Line[][]): Pick<Delta, "renamed" | "halfRenames"> {
  const renamed: Delta["renamed"] = [];
  const halfRenames: Named[] = [];
  for (const lines of sections) {
    let waiting: Named | undefined;
    for (const line of lines) {
      const from = mention(line, /^[-*+]?\s*FROM:\s*/);
      const to = mention(line, /^[-*+]?\s*TO:\s*/);
      if (!from && !to) continue;
      const half = waiting ?? to;
      if (waiting && to) renamed.push({ from: waiting, to });
      else if (half) halfRenames.push(half);
      waiting = from;
    }
    if (waiting) halfRenames.push(waiting);
  }
  return { renamed, halfRenames };
}

export function parseDelta(document: string): Delta {
  const lines = specLines(document);
  const sections = blocks(lines, SECTION);
  const under = (title: string): Line[][] =>
    sections.filter(({ head }) => titleOf(head) === title).map(({ body }) => body);
  const others = sections.filter(({ head }) => !DELTA_SECTION.test(titleOf(head)));
  // The Purpose is the one place where OpenSpec heeds comments.
  const visible = parseLines(document);
  const purpose =
    sections.find(({ head }) => titleOf(head) === "purpose" && visible[head.number - 1]?.text)
      ?.body ?? [];
  return {
    purpose: purpose.some((line) => line.text.trim()) ? source(purpose).trim() : undefined,
    added: under("added requirements").flatMap(parseRequirements),
    modified: under("modified requirements").flatMap(parseRequirements),
    removed: under("removed requirements").flat().flatMap(removedOn),
    ...parseRenames(under("renamed requirements")),
    hasSections: others.length < sections.length,
    strays: [upTo(lines, SECTION), ...others.map(({ body }) => body)].flatMap(parseRequirements),
  };
}

export const METADATA = ".openspec.yaml";

/** A change's documents by their path in its folder. Other files under `specs/` are there, empty. */
export type Documents = ReadonlyMap<string, string>;

export type DeltaFile = { capability: string; path: string; delta: Delta };

export interface ChangeFiles {
  id: string;
  folder: string;
  documents: Documents;
  deltas: DeltaFile[];
}

/** The files under a folder, at any depth, leaving out hidden ones. */
function walk(root: string, base: string, folder: string): string[] {
  const visible = (names: string[]): string[] =>
    names.filter((name) => !name.startsWith(".")).map((name) => `${folder}/${name}`);
  return [
    ...visible(listFiles(root, `${base}/${folder}`)),
    ...visible(listFolders(root, `${base}/${folder}`)).flatMap((inner) => walk(root, base, inner)),
  ];
}

export function readDocuments(root: string, folder: string): Documents {
  const documents = new Map<string, string>();
  for (const name of [METADATA, "proposal.md", "tasks.md", ...walk(root, folder, "specs")]) {
    const text =
      name === METADATA || /\.md$/i.test(name) ? readText(root, `${folder}/${name}`) : "";
    if (text !== undefined) documents.set(name, text);
  }
  return documents;
}

/** The capability that a file in a change's folder is the delta of. */
export function capabilityOf(name: string): string | undefined {
  return /^specs\/(.+)\/spec\.md$/.exec(name)?.[1];
}

export function parseChange(id: string, folder: string, documents: Documents): ChangeFiles {
  const deltas = [...documents].flatMap(([name, text]) => {
    const capability = capabilityOf(name);
    return capability ? { capability, path: `${folder}/${name}`, delta: parseDelta(text) } : [];
  });
  return { id, folder, documents, deltas };
}

export function readChange(root: string, id: string): ChangeFiles {
  const folder = findChange(root, id);
  return parseChange(id, folder, readDocuments(root, folder));
}
