import { attempt } from "@peaks/runtime-fs";
import { diffCommits, listingOf, parseListing, readCommits } from "../code/commits.js";
import { isOwnable } from "../code/exclusions.js";
import { identityAfter } from "../code/identity.js";
import { keepListing } from "../code/store.js";
import type { Tree } from "../code/tree.js";
import type { Repo } from "../run.js";
import { type Base, baseAt } from "./base.js";
import { followBase } from "./follow.js";
import { readReflog, readTrail } from "./trail.js";

/** The code as it stands, as a base: nothing in it is the request's. Its files are kept as they are. */
export function takeBase(tree: Tree): Base {
  const { repo, status, store } = tree;
  const listing = listingOf(repo, status.head);
  const inherited = tree.uncommitted().filter(({ path }) => isOwnable(path));
  if (status.head) keepListing(repo, status.head, listing);
  store.keep(inherited);
  return {
    ...baseAt(status.head, status.branch),
    identity: identityAfter(parseListing(repo, listing)),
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

/** A base ready to be recorded: with the identity of its HEAD, and its commit's listing kept. */
export function settleBase(repo: Repo, base: Base, earlier: Base | undefined): Base {
  if (base.commit) keepListing(repo, base.commit);
  if (base.identity) return base;
  const since = earlier?.identity && attempt(() => diffCommits(repo, earlier.head, base.head));
  const identity = Array.isArray(since)
    ? identityAfter(since, earlier?.identity)
    : identityAfter(diffCommits(repo, null, base.head));
  return { ...base, identity };
}
