import { isOwnable } from "../code/exclusions.js";
import type { FileChange } from "../code/file-change.js";
import type { Tree } from "../code/tree.js";
import { isAncestor } from "../worktrees/history.js";
import type { Base } from "./base.js";
import { readReflog } from "./trail.js";

/**
 * A base for this clone, from the one that another recorded and from its `own` if it has one. The other's
 * reflog and uncommitted files mean nothing here, so only its commits are taken over.
 */
export function adoptBase(
  tree: Tree,
  foreign: Base,
  own: Base | undefined,
  recorded: readonly FileChange[],
): Base {
  if (own) {
    const fresh = foreign.commits.filter(({ id }) => !own.commits.some((each) => each.id === id));
    return fresh.length > 0 ? { ...own, commits: [...own.commits, ...fresh] } : own;
  }
  const { repo, status } = tree;
  const isBelow = foreign.commit && status.head && isAncestor(repo, foreign.commit, status.head);
  const commit = isBelow ? foreign.commit : status.head;
  const paths = new Set(recorded.map(({ path }) => path));
  return {
    commit,
    head: commit,
    branch: status.branch,
    mark: readReflog(repo, 1)[0]?.mark,
    commits: foreign.commits,
    committed: [],
    folded: [],
    inherited: tree.uncommitted().filter(({ path }) => isOwnable(path) && !paths.has(path)),
  };
}
