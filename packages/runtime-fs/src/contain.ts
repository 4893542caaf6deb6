import { existsSync, lstatSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { PeaksError } from "./errors.js";

/** Where a path really leads, even if its end does not exist yet. A dangling link leads nowhere. */
export function follow(path: string): string | undefined {
  if (existsSync(path)) return realpathSync.native(path);
  // On Windows even the drive may be missing.
  const parent = dirname(path) === path ? undefined : follow(dirname(path));
  if (parent === undefined) return undefined;
  const target = join(parent, basename(path));
  const dangling =
    lstatSync(parent, { throwIfNoEntry: false })?.isDirectory() &&
    lstatSync(target, { throwIfNoEntry: false })?.isSymbolicLink();
  return dangling ? undefined : target;
}

/** The real, absolute location of `path`. Throws `OUTSIDE_PROJECT` if that is not under `root`. */
export function resolveInside(root: string, path: string): string {
  const target = follow(resolve(root, path));
  if (target?.startsWith(root + sep)) return target;
  if (target !== undefined) {
    const way = relative(realpathSync.native(root), target);
    if (way.split(sep)[0] !== ".." && !isAbsolute(way)) return target;
  }
  throw new PeaksError("OUTSIDE_PROJECT", `${path} leads outside the project.`, { data: { path } });
}
