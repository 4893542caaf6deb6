import { exists, listFiles, listFolders, PeaksError, parseId, readText } from "@peaks/runtime-fs";
import { action } from "@peaks/text";
import { type Delta, parseDelta } from "./outline.js";

/** Where OpenSpec keeps things, relative to the project root. */
export const paths = {
  home: "openspec",
  config: "openspec/config.yaml",
  specs: "openspec/specs",
  changes: "openspec/changes",
  archive: "openspec/changes/archive",
} as const;

export const DEFAULT_SCHEMA = "spec-driven";

export const changeFolder = (id: string): string => `${paths.changes}/${id}`;
export const specPath = (capability: string): string => `${paths.specs}/${capability}/spec.md`;

/** The ids of the changes that are not archived. */
export function changeIds(root: string): string[] {
  return listFolders(root, paths.changes).filter((id) => id !== "archive" && !id.startsWith("."));
}

/** The folder of the newest archived change with this id. */
export function archivedFolder(root: string, id: string): string | undefined {
  const name = listFolders(root, paths.archive).findLast(
    (name) => name === id || name.replace(/^\d{4}-\d\d-\d\d-/, "") === id,
  );
  return name && `${paths.archive}/${name}`;
}

/** The folder of an open change. Throws `OPENSPEC_CHANGE_NOT_FOUND` if there is none. */
export function findChange(root: string, id: string): string {
  if (changeIds(root).includes(parseId(id, "change id"))) return changeFolder(id);
  const archived = archivedFolder(root, id);
  throw new PeaksError(
    "OPENSPEC_CHANGE_NOT_FOUND",
    archived ? `${id} is already archived, in ${archived}.` : `There is no ${changeFolder(id)}.`,
    {
      nextActions: [
        exists(root, paths.home)
          ? action("peaks openspec list")
          : action("peaks openspec init", "--apply"),
      ],
    },
  );
}

/** `YYYY-MM-DD` in the local time zone, which is how OpenSpec dates things. */
export function localDate(now: Date): string {
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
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
