import { fileInfo, gitHome, listFolders } from "@peaks/runtime-fs";
import { fileStem } from "@peaks/text";
import type { RequestRef } from "../list.js";
import { labelOf, requestInCopy, type Shelf, shelves } from "./place.js";

// `peaks sync` lays the requests of other clones beside the safety copies, in the same form. One comes
// into the checkout only when the user takes it up.

/** A team's shelf, from the git folder. */
export const teamShelf = (folder: string, shelf: Shelf): string => `${folder}/team/${shelf}`;

/** These folders of copies, the one whose request moved last first. Each label has that time. */
export function newestFirst(copies: readonly string[]): string[] {
  return copies
    .map((copy) => ({ copy, at: fileInfo(copy, "copy.json")?.mtimeMs ?? 0 }))
    .sort((a, b) => b.at - a.at)
    .map(({ copy }) => copy);
}

export interface TeamQuery {
  from?: readonly Shelf[];
  /** Only those whose id starts like this. */
  prefix?: string;
  /** Only so many of the latest. */
  limit?: number;
}

/** The requests that other clones have sent, and that are not among `present`. */
export function teamRequests(
  root: string,
  present: readonly { id: string }[],
  { from = shelves, prefix = "", limit }: TeamQuery = {},
): RequestRef[] {
  const home = gitHome(root);
  if (!home) return [];
  const [here, start] = [new Set(present.map(({ id }) => fileStem(id))), fileStem(prefix)];
  const copies = from.flatMap((shelf) => {
    const folder = `${home.git}/${teamShelf(home.folder, shelf)}`;
    return listFolders(folder, ".")
      .filter((name) => name.startsWith(start) && !here.has(name.slice(0, -9)))
      .map((name) => `${folder}/${name}`);
  });
  return newestFirst(copies)
    .slice(0, limit)
    .flatMap((copy) => {
      const label = labelOf(copy);
      return label ? requestInCopy(root, copy, label) : [];
    })
    .map((ref) => ({ ...ref, isTeams: true }));
}
