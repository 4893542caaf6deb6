import { readdirSync } from "node:fs";
import { askGit, type Repo } from "@peaks/git";
import { exists, findWorkTree, orAbsent } from "@peaks/runtime-fs";
import ignore, { type Ignore } from "ignore";
import { parentOf, pathIn, upFrom } from "./paths.js";
import type { FolderRoles } from "./roles.js";
import { readSource } from "./source.js";

interface IgnoreFile {
  prefix: string;
  rules: Ignore;
}

/** Reads a folder. One that may not be read counts as empty, as it does for git. */
function orEmpty<T>(read: () => T[]): T[] {
  try {
    return read();
  } catch {
    return [];
  }
}

function isIgnored(path: string, ignoreFiles: IgnoreFile[]): boolean {
  for (const { prefix, rules } of ignoreFiles) {
    const { ignored, unignored } = rules.test(path.slice(prefix.length));
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** The files of a folder that is no repository, without those that its `.gitignore` files name. */
function walk(root: string, folderRole: FolderRoles): string[] {
  const paths: string[] = [];
  const visit = (prefix: string, inherited: IgnoreFile[]): void => {
    const entries = orEmpty(() => readdirSync(`${root}/${prefix}`, { withFileTypes: true }));
    const patterns =
      entries.some(({ name }) => name === ".gitignore") && readSource(root, `${prefix}.gitignore`);
    const ignoreFiles = patterns
      ? [{ prefix, rules: ignore({ allowRelativePaths: true }).add(patterns) }, ...inherited]
      : inherited;
    for (const entry of entries) {
      const path = prefix + entry.name;
      if (entry.isFile() && !isIgnored(path, ignoreFiles)) paths.push(path);
      if (!entry.isDirectory() || folderRole(path) === "skipped") continue;
      if (!isIgnored(`${path}/`, ignoreFiles)) visit(`${path}/`, ignoreFiles);
    }
  };
  visit("", []);
  return paths;
}

/** The names of files, by the folder that holds them. */
export type FilesByFolder = Map<string, string[]>;

/** Git's answer, or `undefined` where there is no repository or no git. A scan needs neither. */
export function askRepository(repo: Repo, args: readonly string[]): string | undefined {
  return findWorkTree(repo.root) && orAbsent(() => askGit(repo, args));
}

/** Paths that each end in a NUL. */
function listWithGit(repo: Repo, ...args: string[]): string | undefined {
  return askRepository(repo, ["--literal-pathspecs", "ls-files", "-z", ...args]);
}

/** A folder's entry in the listing. The folders above it get one too. */
function entryFor(listing: FilesByFolder, folder: string): string[] {
  if (folder !== "" && !listing.has(folder)) entryFor(listing, parentOf(folder));
  const names = listing.get(folder) ?? [];
  listing.set(folder, names);
  return names;
}

/**
 * A run of up to a thousand paths in one folder, such as `src/a.ts\0src/b.ts\0`. A nested
 * repository, which git lists as `vendor/lib/`, does not match.
 */
const NEIGHBOURS = /(?<![^\0])([^\0]*\/|)[^\0/]+\0(?:\1[^\0/]+\0){0,999}/g;

/** Adds paths that each end in a NUL. Taking a folder at a time is faster than splitting each path. */
function addPaths(listing: FilesByFolder, paths: string): FilesByFolder {
  entryFor(listing, "");
  // A folder's files come together, so its entry is looked up about once.
  for (const [group, prefix = ""] of paths.matchAll(NEIGHBOURS)) {
    const names = group.slice(prefix.length, -1).split(`\0${prefix}`);
    entryFor(listing, prefix.slice(0, -1)).push(...names);
  }
  return listing;
}

/** Takes deleted files out of a listing, and gives the paths on disk that it does not have. */
function compareWithDisk(
  root: string,
  listing: FilesByFolder,
  mayDiffer: (folder: string) => boolean,
): string[] {
  return [...listing].flatMap(([folder, names]) => {
    if (!mayDiffer(folder)) return [];
    const onDisk = orEmpty(() => readdirSync(`${root}/${folder}`));
    if (onDisk.length === names.length && onDisk.every((name, at) => name === names[at])) return [];
    const unclaimed = new Set(onDisk);
    // A file system may spell a name with other case or accents than git does.
    const isThere = (name: string) => unclaimed.delete(name) || exists(root, pathIn(folder, name));
    listing.set(folder, names.filter(isThere));
    return [...unclaimed].map((name) => pathIn(folder, name)).filter((path) => !listing.has(path));
  });
}

const MAX_PATHSPECS = 100;

/**
 * Every file on disk that git tracks or does not ignore. Git would walk the tree twice, for deleted
 * and for new files. So the folders are read once here, and git only says which new paths it ignores.
 * A caller that knows the `uncommitted` paths spares the reading of the folders that have none.
 */
export function listProject(
  repo: Repo,
  folderRole: FolderRoles,
  uncommitted?: readonly string[],
): FilesByFolder {
  const tracked = listWithGit(repo, "--cached", "--deduplicate");
  if (tracked === undefined)
    return addPaths(new Map(), `${walk(repo.root, folderRole).join("\0")}\0`);
  const listing = addPaths(new Map(), tracked);
  const touched = uncommitted && new Set(uncommitted.flatMap(upFrom));
  const mayDiffer = (folder: string) =>
    (touched?.has(folder) ?? true) && folderRole(folder) !== "skipped";
  const unknown = compareWithDisk(repo.root, listing, mayDiffer).filter((path) => path !== ".git");
  if (unknown.length === 0) return listing;
  const among = unknown.length > MAX_PATHSPECS ? [] : unknown;
  const added = listWithGit(repo, "--others", "--exclude-standard", "--", ...among);
  return addPaths(listing, added ?? "");
}
