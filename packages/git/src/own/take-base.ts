import { readCommits } from "../code/commits.js";
import { isOwnable } from "../code/exclusions.js";
import { keepListing } from "../code/store.js";
import type { Tree } from "../code/tree.js";
import { type Base, baseAt } from "./base.js";
import { followBase } from "./follow.js";
import { readReflog, readTrail } from "./trail.js";

/** The code as it stands, as a base: nothing in it is the request's. Its files are kept as they are. */
export function takeBase(tree: Tree): Base {
  const { repo, status, store } = tree;
  const inherited = tree.uncommitted().filter(({ path }) => isOwnable(path));
  if (status.head) keepListing(repo, status.head);
  store.keep(inherited);
  return {
    ...baseAt(status.head, status.branch),
    mark: readReflog(repo, 1)[0]?.mark,
    inherited,
  };
}

/** A base from which every commit after `commit`, and all that is uncommitted, is the request's. */
export function baseSince(tree: Tree, commit: string): Base {
  const { repo, status } = tree;
  const commits = (status.head && readCommits(repo, [status.head, `^${commit}`])) || [];
  const start = {
    ...baseAt(commit, status.branch),
    commits: commits.map(({ id, print }) => ({ id, print })),
  };
  const base = followBase(tree, start, [], () => readTrail(tree, start));
  return { ...base, mark: readReflog(repo, 1)[0]?.mark };
}
