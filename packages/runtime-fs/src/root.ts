import { existsSync, realpathSync, statSync } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { follow } from "./contain.js";
import { PeaksError } from "./errors.js";
import { rootMarkers } from "./layout.js";

/** The top of the git work tree that holds `folder`, if there is one. */
export function findWorkTree(folder: string): string | undefined {
  if (existsSync(join(folder, ".git"))) return folder;
  return dirname(folder) === folder ? undefined : findWorkTree(dirname(folder));
}

/**
 * The nearest ancestor with a workflow folder inside the same git work tree, else the work tree's
 * top, else the folder itself.
 */
export function findRoot(project: string): string {
  if (!existsSync(project) || !statSync(project).isDirectory()) {
    throw new PeaksError("PROJECT_NOT_FOUND", `${project} is not a folder.`);
  }
  const start = realpathSync.native(project);
  const top = findWorkTree(start);
  for (let folder = start; ; folder = dirname(folder)) {
    if (hasWorkflowFolder(folder)) return folder;
    if (folder === top || dirname(folder) === folder) return top ?? start;
  }
}

export function hasWorkflowFolder(folder: string): boolean {
  return rootMarkers.some((marker) => existsSync(join(folder, marker)));
}

/** Whether an absolute path is this folder or lies in it. Links are not followed. */
export function isWithin(folder: string, path: string): boolean {
  return `${path}${sep}`.startsWith(folder + sep);
}

/** A path as peaks prints and stores it: relative to the root, with `/`. The root itself is `.`. */
export function relativePath(root: string, path: string): string {
  const absolute = resolve(root, path);
  let way = relative(root, absolute);
  // What seems to lie outside may have been named through a link, such as macOS's `/tmp`.
  if (way.startsWith("..") || isAbsolute(way)) {
    const real = relative(root, follow(absolute) ?? absolute);
    if (real.split(sep).length <= way.split(sep).length) way = real;
  }
  return way.split(sep).join("/") || ".";
}
