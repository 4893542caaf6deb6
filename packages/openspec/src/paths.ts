import { exists, listFolders, PeaksError, parseId } from "@peaks/runtime-fs";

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
    { nextActions: [`peaks openspec ${exists(root, paths.home) ? "list" : "init --apply"}`] },
  );
}

/** `YYYY-MM-DD` in the local time zone, which is how OpenSpec dates things. */
export function localDate(now: Date): string {
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}
