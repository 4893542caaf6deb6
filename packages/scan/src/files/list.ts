import { readdirSync } from "node:fs";
import { askGit, type Repo } from "@peaks/git";
import { attempt, exists, findWorkTree } from "@peaks/runtime-fs";
import { parentOf, pathIn } from "./paths.js";
import type { FolderRoles } from "./roles.js";
import { walk } from "./walk.js";

/** The names of files, by the folder that holds them. */
export type Listing = Map<string, string[]>;

/** Git's answer, or `undefined` where there is no repository or no git. A scan needs neither. */
export function askRepository(repo: Repo, args: readonly string[]): string | undefined {
  const answer = findWorkTree(repo.root) && attempt(() => askGit(repo, args));
  return typeof answer === "string" ? answer : undefined;
}

function listWithGit(repo: Repo, ...args: string[]): string[] | undefined {
  const output = askRepository(repo, ["--literal-pathspecs", "ls-files", "-z", ...args]);
  return output?.split("\0").slice(0, -1);
}

/** A folder's entry in the listing. The folders above it get one too. */
function entryFor(listing: Listing, folder: string): string[] {
  if (folder !== "" && !listing.has(folder)) entryFor(listing, parentOf(folder));
  const names = listing.get(folder) ?? [];
  listing.set(folder, names);
  return names;
}

function addPaths(listing: Listing, paths: readonly string[]): Listing {
  let [prefix, names] = ["", entryFor(listing, "")];
  paths.forEach((path) => {
    // A folder's files come together, so its entry is looked up about once.
    if (!path.startsWith(prefix) || path.includes("/", prefix.length)) {
      prefix = path.slice(0, path.lastIndexOf("/") + 1);
      names = entryFor(listing, parentOf(path));
    }
    names.push(path.slice(prefix.length));
  });
  return listing;
}

function namesOnDisk(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

/** Takes deleted files out of a listing, and gives the paths on disk that it does not have. */
function compareWithDisk(root: string, listing: Listing, folderRole: FolderRoles): string[] {
  return [...listing].flatMap(([folder, names]) => {
    if (folderRole(folder) === "skipped") return [];
    const onDisk = namesOnDisk(`${root}/${folder}`);
    if (onDisk.join("/") === names.join("/")) return [];
    const unclaimed = new Set(onDisk);
    // A file system may spell a name with other case or accents than git does.
    const isThere = (name: string) => unclaimed.delete(name) || exists(root, pathIn(folder, name));
    listing.set(folder, names.filter(isThere));
    return [...unclaimed].map((name) => pathIn(folder, name)).filter((path) => !listing.has(path));
  });
}

const MAX_PATHSPECS = 100;

/**
 * Every file on disk that git tracks or does not ignore. Git would go through the tree once for
 * deleted files and once for new ones, so the folders are read here and it is asked about the rest.
 */
export function listProject(repo: Repo, folderRole: FolderRoles): Listing {
  const tracked = listWithGit(repo, "--cached", "--deduplicate");
  if (!tracked) return addPaths(new Map(), walk(repo.root, folderRole));
  const listing = addPaths(new Map(), tracked);
  const unknown = compareWithDisk(repo.root, listing, folderRole).filter((path) => path !== ".git");
  if (unknown.length === 0) return listing;
  const among = unknown.length > MAX_PATHSPECS ? [] : unknown;
  const added = listWithGit(repo, "--others", "--exclude-standard", "--", ...among) ?? [];
  // A repository inside this one is listed as a folder.
  return addPaths(
    listing,
    added.filter((path) => !path.endsWith("/")),
  );
}
