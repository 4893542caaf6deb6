import { statSync } from "node:fs";
import { globSync } from "tinyglobby";

const ignore = ["**/node_modules/**", "**/.git/**", "**/.venv/**", ".worktrees/**", ".peaks/**"];

/** The absolute paths under a folder that match, whether or not git ignores them. */
export function filesMatching(cwd: string, globs: readonly string[]): string[] {
  return globSync(globs, {
    cwd,
    ignore,
    dot: true,
    absolute: true,
    followSymbolicLinks: false,
  }).sort();
}

/**
 * Call this before a run. The function that it gives lists the matching files that have been written
 * since, so that one left from earlier, or written by hand, proves nothing.
 */
export function watchFiles(cwd: string, globs: readonly string[]): () => string[] {
  const stampOf = (path: string): number => statSync(path).ctimeMs;
  const before = new Map(filesMatching(cwd, globs).map((path) => [path, stampOf(path)]));
  return () => filesMatching(cwd, globs).filter((path) => before.get(path) !== stampOf(path));
}
