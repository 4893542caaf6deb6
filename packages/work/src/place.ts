import { join, sep } from "node:path";
import {
  exists,
  isWithin,
  layout,
  listFolders,
  mainCheckout,
  orAbsent,
  PeaksError,
  parseId,
  type Report,
  readText,
  requirePortableId,
  withLock,
  writeText,
} from "@peaks/runtime-fs";
import { type Action, action, isId, nameSome, sortBy } from "@peaks/text";

export const WORKTREES: string = layout.worktrees;

/** The branch of a WD's own worktree. */
export function branchOf(featureSlug: string): string {
  return `work/${featureSlug.replace(/\.(?=\.)/g, "_")}`;
}

/** Whether a checkout is the worktree of the WD with this feature slug. */
export function isOwnWorktree(
  { root }: Pick<Place, "root">,
  featureSlug: string,
  checkout: string,
): boolean {
  return isWithin(join(root, WORKTREES, featureSlug), checkout);
}

/** Where a group is. */
export interface Place {
  /** The checkout that holds it: the main one if that has a copy, so that a claim is seen by all. */
  root: string;
  slug: string;
  dir: string;
}

export function placeOf(root: string, slug: string): Place {
  return { root, slug, dir: `${layout.work}/${slug}` };
}

/** Every group that this checkout can see, by slug. */
export function listGroups(root: string): Place[] {
  // A WD's own worktree lies inside the checkout that has its group.
  const host = root.slice(0, Math.max(0, root.lastIndexOf(`${sep}${WORKTREES}${sep}`))) || root;
  const places = [...new Set([root, host, mainCheckout(root)])].flatMap((checkout) =>
    listFolders(checkout, layout.work)
      .filter((slug) => isId(slug))
      .map((slug) => placeOf(checkout, slug)),
  );
  const bySlug = new Map(places.map((place) => [place.slug, place]));
  return sortBy([...bySlug.values()], ({ slug }) => slug);
}

export function findGroup(root: string, slug: string): Place | undefined {
  parseId(slug, "group");
  return listGroups(root).find((place) => place.slug === slug);
}

/** `findGroup`, or `GROUP_NOT_FOUND`. */
export function requireGroup(root: string, slug: string): Place {
  const place = findGroup(root, slug);
  if (place) return place;
  const groups = listGroups(root).map((other) => other.slug);
  const archived = exists(root, `${layout.work}/_archive/${slug}`) ? " It is archived." : "";
  const known = groups.length > 0 ? ` The groups are ${nameSome(groups)}.` : "";
  throw new PeaksError("GROUP_NOT_FOUND", `There is no group ${slug}.${archived}${known}`, {
    data: { groups },
    nextActions: [action("peaks work resume", "--list")],
  });
}

/** A WD's request is named `<group>--wd-NN`, and that has to be a valid id too. */
const MAX_SLUG_LENGTH = 88;

/** Where a group of this name is to be made. */
export function newPlace(root: string, slug: string): Place {
  if ([...parseId(slug, "group")].length > MAX_SLUG_LENGTH) {
    throw new PeaksError("INVALID_ID", `A group's name has at most ${MAX_SLUG_LENGTH} letters.`);
  }
  const groups = listGroups(root).map((place) => place.slug);
  requirePortableId(slug, [...groups, ...listFolders(root, `${layout.work}/_archive`)]);
  const main = mainCheckout(root);
  return placeOf(exists(main, `${layout.work}/${slug}`) ? main : root, slug);
}

/** Guards every file of a group. The kit's `.work-resolve.lock` is a file, and is left to the kit. */
export function withGroupLock<T>({ root, dir }: Place, work: () => T | Promise<T>): Promise<T> {
  return withLock(root, `${dir}/.peaks-group`, work);
}

/** Writes a file, unless it exists. */
export function ensureFile(root: string, path: string, text: string): void {
  if (!exists(root, path)) writeText(root, path, text);
}

/** The text of a file that the answer can do without: `null` if it is missing or cannot be read. */
export function peek(root: string, path: string): string | null {
  return orAbsent(() => readText(root, path)) ?? null;
}

/** A `peaks work …` command line. */
export function workCommand(...words: (string | false | undefined)[]): Action {
  return action("peaks work", ...words);
}

/** The answer of a command on one group, which it names. */
export type GroupReport<Data> = Promise<Report<{ group: string } & Data>>;

/** A refusal whose way out is `peaks work <words>`. */
export function workError(code: string, message: string, ...words: string[]): PeaksError {
  return new PeaksError(code, message, { nextActions: [workCommand(...words)] });
}

/** A WD as a command names it. */
export interface WdTarget {
  group: string;
  id: string;
}
