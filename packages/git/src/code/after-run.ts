import { isOutput, recordByproducts } from "./byproducts.js";
import { diffCommits, insideSubmodules } from "./commits.js";
import { isExcluded } from "./exclusions.js";
import { byPath, compose, type FileChange, invert } from "./file-change.js";
import { readTree, type Tree } from "./tree.js";

/**
 * Looks at the tree again after a check has run. The untracked files that the run `made` stay out of
 * every later comparison; any other difference is in `altered`.
 */
export async function afterRun(
  before: Tree,
): Promise<{ tree: Tree; made: string[]; altered: string[] }> {
  const { repo, cache } = before;
  const earlier = before.uncommitted();
  const tree = readTree(repo, cache);
  const later = tree.uncommitted();
  const moved = diffCommits(repo, before.status.head, tree.status.head).filter(
    ({ path }) => !isExcluded(path, true),
  );
  const changed = compose(earlier.map(invert), insideSubmodules(repo, moved), later);
  const untracked = byPath([...earlier, ...later].filter((file) => file.before === null));
  // An earlier run, perhaps by hand, leaves the same files, which this run then rewrites.
  const isMade = ({ path, before: old }: FileChange): boolean =>
    untracked.has(path) && (old === null || isOutput(path));
  const made = changed.filter(isMade);
  const altered = changed.filter((file) => !isMade(file)).map(({ path }) => path);
  if (made.length === 0) return { tree, made: [], altered };
  await recordByproducts(repo.root, made);
  return { tree: readTree(repo, cache), made: made.map(({ path }) => path), altered };
}
