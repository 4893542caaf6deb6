import { exists, listFolders, listVisible, PeaksError, parseId, readText } from "@peaks/runtime-fs";
import { action } from "@peaks/text";
import picomatch from "picomatch";
import { type Delta, parseDelta } from "./outline.js";
import { changeFolder, METADATA, paths } from "./paths.js";
import { customSchema, refuseStore } from "./settings.js";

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
  refuseStore(root);
  const archived = archivedFolder(root, id);
  const message = archived
    ? `${id} is already archived, in ${archived}.`
    : `There is no ${changeFolder(id)}.`;
  const way = exists(root, paths.home) ? ["list"] : ["init", "--apply"];
  throw new PeaksError("OPENSPEC_CHANGE_NOT_FOUND", message, {
    nextActions: [action("peaks openspec", ...way)],
  });
}

/** `YYYY-MM-DD` in the local time zone, which is how OpenSpec dates things. */
export function localDate(now: Date): string {
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

/** A change's documents by their path in its folder. Other files under `specs/` are there, empty. */
export type Documents = ReadonlyMap<string, string>;

export type DeltaFile = { capability: string; path: string; delta: Delta };

export interface ChangeFiles {
  id: string;
  folder: string;
  documents: Documents;
  deltas: DeltaFile[];
  /** The files whose checkboxes are its tasks: `tasks.md`, unless its schema tracks others. */
  tasks: Documents;
}

/** The files under a folder that match any of these globs. */
export function filesLike(root: string, folder: string, globs: string[]): string[] {
  const matches = picomatch(globs);
  return listVisible(root, folder).filter((name) => matches(name));
}

export function readTasks(root: string, folder: string): Documents {
  const tracked = customSchema(root, folder)?.tasks;
  const found = tracked ? filesLike(root, folder, [tracked]) : [];
  const names = found.length > 0 ? found : ["tasks.md"];
  return new Map(names.map((name) => [name, readText(root, `${folder}/${name}`) ?? ""]));
}

/** Several documents as one text. */
export const joined = (documents: Documents): string => [...documents.values()].join("\n\n");

export function readDocuments(root: string, folder: string): Documents {
  const documents = new Map<string, string>();
  const specs = listVisible(root, `${folder}/specs`).map((name) => `specs/${name}`);
  for (const name of [METADATA, "proposal.md", "tasks.md", ...specs]) {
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
  const tasks = new Map([["tasks.md", documents.get("tasks.md") ?? ""]]);
  return { id, folder, documents, deltas, tasks };
}

export function readChange(root: string, id: string): ChangeFiles {
  const folder = findChange(root, id);
  return {
    ...parseChange(id, folder, readDocuments(root, folder)),
    tasks: readTasks(root, folder),
  };
}
