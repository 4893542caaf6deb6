import { posix, relative } from "node:path";
import type { Repo, Tree } from "@peaks/git";
import { listManifests } from "@peaks/git";
import { exists, findProgram, findWorkTree, listFiles, readText } from "@peaks/runtime-fs";
import { once } from "@peaks/text";

/** What detection may ask about a folder. It can be the working tree, or the code before a change. */
export interface ProjectFiles {
  /** The checkout, and whether its cache may be written as well as read. */
  root: string;
  mayCache?: boolean;
  /** A path as the root knows it, for messages. */
  pathOf(path: string): string;
  read(path: string): string | undefined;
  has(path: string): boolean;
  list(folder: string): string[];
  /** The paths of the manifests under the root, such as `ui/package.json`. */
  manifests(): string[];
  /** Path prefixes from the folder up to its repository's top: ``, `../`, … */
  ancestors: string[];
  isInstalled(program: string): boolean;
}

/** The files as they stand. A `tree` spares asking git for the manifests. */
export function workingFiles(repo: Repo, tree?: Tree): ProjectFiles {
  const { root, env } = repo;
  const depth = relative(root, findWorkTree(root) ?? root).split("..").length;
  return {
    root,
    pathOf: (path) => path,
    read: (path) => readText(root, path),
    has: (path) => exists(root, path),
    list: (folder) => listFiles(root, folder),
    manifests: once(() => tree?.manifests() ?? listManifests(repo)),
    ancestors: Array.from({ length: depth }, (_, level) => "../".repeat(level)),
    isInstalled: (program) => findProgram(env, program) !== undefined,
  };
}

/** The same files, seen from a folder among them. */
export function within(files: ProjectFiles, folder: string): ProjectFiles {
  if (folder === ".") return files;
  const from = (path: string): string => posix.join(folder, path);
  const depth = files.ancestors.length + folder.split("/").length;
  return {
    ...files,
    pathOf: from,
    read: (path) => files.read(from(path)),
    has: (path) => files.has(from(path)),
    list: (path) => files.list(from(path)),
    ancestors: Array.from({ length: depth }, (_, level) => "../".repeat(level)),
  };
}

/** The same files with some of them otherwise: each path gives its other text, or `null` for no file. */
export function overlaid(
  files: ProjectFiles,
  others: ReadonlyMap<string, (() => string | undefined) | null>,
): ProjectFiles {
  const has = (path: string): boolean =>
    others.has(path) ? others.get(path) !== null : files.has(path);
  const namesIn = (folder: string): string[] =>
    [...others.keys()]
      .filter((path) => posix.dirname(path) === posix.join(folder))
      .map((path) => posix.basename(path));
  return {
    ...files,
    has,
    read: (path) => (others.has(path) ? others.get(path)?.() : files.read(path)),
    list: (folder) =>
      [...files.list(folder), ...namesIn(folder)].filter((name) => has(posix.join(folder, name))),
    manifests: () => [...files.manifests(), ...others.keys()],
  };
}

/** The prefix of the nearest folder above this one that passes a test. */
export function above(files: ProjectFiles, test: (prefix: string) => unknown): string | undefined {
  return files.ancestors.slice(1).find(test);
}
