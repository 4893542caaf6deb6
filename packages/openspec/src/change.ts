import { listFiles, listFolders, readText } from "@peaks/runtime-fs";
import type { Delta } from "./delta.js";
import { parseDelta } from "./delta.js";
import { findChange } from "./paths.js";

export const METADATA = ".openspec.yaml";

/** A change's documents by their path in its folder. Other files under `specs/` are there, empty. */
export type Documents = ReadonlyMap<string, string>;

export interface Change {
  id: string;
  folder: string;
  documents: Documents;
  deltas: { capability: string; path: string; delta: Delta }[];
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

export function parseChange(id: string, folder: string, documents: Documents): Change {
  const deltas = [...documents].flatMap(([name, text]) => {
    const capability = capabilityOf(name);
    return capability ? { capability, path: `${folder}/${name}`, delta: parseDelta(text) } : [];
  });
  return { id, folder, documents, deltas };
}

export function readChange(root: string, id: string): Change {
  const folder = findChange(root, id);
  return parseChange(id, folder, readDocuments(root, folder));
}
