import * as v from "valibot";
import { isAmongCode, isCodeFile } from "../classes.js";
import type { Repo } from "../run.js";
import { isOutput, readByproducts, recordByproducts } from "./byproducts.js";
import { diffCommits, insideSubmodules } from "./commits.js";
import { isExcluded } from "./exclusions.js";
import { byPath, compose, FileChange, invert } from "./file-change.js";
import { readTree, type Tree } from "./tree.js";

/** The working tree at one moment, as data that can be handed to another process. */
export const Snapshot = v.object({
  head: v.nullable(v.string()),
  uncommitted: v.array(FileChange),
});
export type Snapshot = v.InferOutput<typeof Snapshot>;

export function snapshotOf(tree: Tree): Snapshot {
  return { head: tree.status.head, uncommitted: tree.uncommitted() };
}

/** What has happened to the working tree while a check ran. */
export interface Aftermath {
  /** The untracked files that the run made, which are no code. */
  litter: FileChange[];
  /** The files that were there and have changed, and the source that is new. Either voids the run. */
  edited: string[];
  appeared: string[];
}

export function aftermathOf({ head, uncommitted: earlier }: Snapshot, tree: Tree): Aftermath {
  const later = tree.uncommitted();
  const moved = diffCommits(tree.repo, head, tree.status.head).filter(
    ({ path }) => !isExcluded(path, true),
  );
  const changed = compose(earlier.map(invert), insideSubmodules(tree.repo, moved), later);
  const untracked = byPath([...earlier, ...later].filter((file) => file.before === null));
  const known = readByproducts(tree.repo.home ?? tree.repo.root);
  const isSource = (path: string): boolean => isCodeFile(path) || isAmongCode(path);
  // An earlier run, perhaps by hand, leaves the same output, which this run then rewrites.
  const isLitter = ({ path, before }: FileChange): boolean =>
    untracked.has(path) &&
    (isOutput(path) || ((before === null || known.has(path)) && !isSource(path)));
  const rest = changed.filter((file) => !isLitter(file));
  return {
    litter: changed.filter(isLitter),
    edited: rest.flatMap(({ path, before }) => (before === null ? [] : path)),
    appeared: rest.flatMap(({ path, before }) => (before === null ? path : [])),
  };
}

/**
 * Looks at the tree after a check has run, and keeps its litter out of every later comparison.
 * `wasCounted` is the litter that the snapshot had taken for code.
 */
export async function afterRun(
  repo: Repo,
  snapshot: Snapshot,
): Promise<Aftermath & { wasCounted: FileChange[] }> {
  const found = aftermathOf(snapshot, readTree(repo));
  if (found.litter.length > 0) await recordByproducts(repo.home ?? repo.root, found.litter);
  const litter = byPath(found.litter);
  return { ...found, wasCounted: snapshot.uncommitted.filter(({ path }) => litter.has(path)) };
}
