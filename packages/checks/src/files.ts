import { relative } from "node:path";
import { exists, findWorkTree, listFiles, readText } from "@peaks/runtime-fs";

/** What detection may ask about a project. It can be the working tree or an earlier commit. */
export interface ProjectFiles {
  read(path: string): string | undefined;
  has(path: string): boolean;
  list(folder: string): string[];
  /** Path prefixes from the project up to its repository's top: ``, `../`, … */
  ancestors: string[];
}

export function workingFiles(root: string): ProjectFiles {
  const depth = relative(root, findWorkTree(root) ?? root).split("..").length;
  return {
    read: (path) => readText(root, path),
    has: (path) => exists(root, path),
    list: (folder) => listFiles(root, folder),
    ancestors: Array.from({ length: depth }, (_, level) => "../".repeat(level)),
  };
}
