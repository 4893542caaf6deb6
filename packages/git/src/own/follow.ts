import {
  type Commit,
  diffCommits,
  insideSubmodules,
  readCommits,
  renames,
} from "../code/commits.js";
import { isOwnable } from "../code/exclusions.js";
import { byPath, compose, type FileChange, invert } from "../code/file-change.js";
import { keptListing, type Store } from "../code/store.js";
import type { Tree } from "../code/tree.js";
import type { Repo } from "../run.js";
import type { Base } from "./base.js";
import { type Clues, ownCommits, presumedOwn, squashedUpstream } from "./own-commits.js";
import type { Trail } from "./trail.js";

/** Stands for whatever differs from a commit of which neither git nor peaks has any record left. */
const UNKNOWN_CHANGE: FileChange = {
  path: "(a commit that git no longer has)",
  before: null,
  after: "100644 unknown",
};

const notIn = (commit: string | null): string[] => (commit ? [`^${commit}`] : []);

/** These changes, as they are once others' changes are counted as part of what they started from. */
export function without(
  store: Store,
  changes: readonly FileChange[],
  others: readonly FileChange[],
): FileChange[] {
  const own = byPath(changes);
  for (const other of others) {
    const change = own.get(other.path);
    const before = change && store.replay(other, change.before);
    if (change && before !== undefined) own.set(other.path, { ...change, before });
  }
  return compose([...own.values()]);
}

/** The newest commit with none of these among its ancestors, and the others' commits beside it. */
function floorOf(
  commits: readonly Commit[],
  own: ReadonlySet<string>,
): { floor: string | null; beside: Commit[] } {
  const above = new Set<string>();
  for (const { id, parents } of commits)
    if (own.has(id) || parents.some((parent) => above.has(parent))) above.add(id);
  const [lowest] = commits.filter(({ id }) => above.has(id));
  const floor = commits.findLast(({ id }) => !above.has(id))?.id ?? lowest?.parents[0] ?? null;
  const below = new Set([floor]);
  for (const { id, parents } of commits.toReversed())
    if (below.has(id)) for (const parent of parents) below.add(parent);
  const beside = commits.filter(
    ({ id, parents }) => !below.has(id) && !own.has(id) && parents.length < 2,
  );
  return { floor, beside };
}

/** Once git has pruned the base's commit, all that differs from its kept listing is the request's. */
function afterPruning(repo: Repo, base: Base, head: string | null): Partial<Base> {
  const listing = base.commit && keptListing(repo, base.commit);
  const since = listing
    ? compose(listing.map(invert), diffCommits(repo, null, head))
    : [UNKNOWN_CHANGE];
  const folded = compose(base.folded, since).filter(({ path }) => isOwnable(path));
  return { commit: head, commits: [], committed: folded, folded };
}

/** Others' commits that HEAD stood on and no longer does, as an amend, a rebase or a reset has left them behind. */
function droppedCommits(
  { repo, status }: Tree,
  commits: readonly Commit[],
  clues: Clues,
): Commit[] {
  const { base, trail } = clues;
  const present = new Set([status.head, ...commits.flatMap(({ id, parents }) => [id, ...parents])]);
  // Switching to another branch leaves the base's commit behind too, but takes none of its work along.
  const former = [...trail.line, (!trail.complete || trail.line.has(base.head)) && base.commit];
  const tips = former.flatMap((id) => (id && !present.has(id) ? id : []));
  const left =
    (tips.length > 0 && readCommits(repo, ["--ignore-missing", ...tips, ...notIn(status.head)])) ||
    [];
  const own = ownCommits(left, clues);
  return left.filter(({ id, parents }) => !own.has(id) && parents.length < 2);
}

/**
 * Amending or squashing into a dropped commit mixes its work with the request's. This gives the
 * request's committed change without that work, or `undefined` if none is mixed in.
 */
function unmix(
  tree: Tree,
  committed: readonly FileChange[],
  dropped: readonly Commit[],
): FileChange[] | undefined {
  const { replay } = tree.store;
  const current = byPath(dropped.length > 0 ? compose(committed, tree.uncommitted()) : []);
  const undone = compose(dropped.flatMap(({ files }) => files)).flatMap((file) => {
    const change = current.get(file.path);
    const isMixedIn = change && [change.after, undefined].includes(replay(file, change.after));
    const before = isMixedIn ? replay(file, change.before) : undefined;
    return change && before !== undefined
      ? compose([{ path: file.path, before, after: change.before }])
      : [];
  });
  return undone.length > 0 ? compose(undone, committed) : undefined;
}

/**
 * Moves a base to where HEAD is, so that what a pull, merge, rebase or switch brought in is part of
 * it. `recorded` is the request's change when that was last recorded.
 */
export function followBase(
  tree: Tree,
  base: Base,
  recorded: readonly FileChange[],
  trailOf: () => Trail,
): Base {
  const { repo, store } = tree;
  const { head, branch } = tree.status;
  if (head === base.head) return branch === base.branch ? base : { ...base, branch };
  const trail = trailOf();
  const moved = { ...base, head, branch, mark: trail.mark };
  const commits = head ? readCommits(repo, [head, ...notIn(base.commit)]) : [];
  if (!commits) return { ...moved, ...afterPruning(repo, base, head) };

  const dropped = droppedCommits(tree, commits, { base, trail, recorded });
  const own = ownCommits(commits, { base, trail, recorded, dropped });
  if (!trail.complete) for (const id of presumedOwn(tree, commits, base, own)) own.add(id);
  if (own.size === 0 && base.commits.length > 0)
    for (const id of squashedUpstream(store, commits, recorded)) own.add(id);
  // A commit that holds nothing but inherited work is not the request's, whoever made it.
  const mine = commits.filter(
    ({ id, files }) => own.has(id) && without(store, files, base.inherited).length > 0,
  );
  const { floor, beside } =
    mine.length > 0
      ? floorOf(commits, new Set(mine.map(({ id }) => id)))
      : { floor: head, beside: [] };
  const touched = new Set(
    [...base.folded, ...mine.flatMap(({ files }) => files)].map(({ path }) => path),
  );
  // Where a teammate has renamed one of its files, a merge carries its edits to the new name.
  const merges = commits.filter(({ parents, files }) => parents.length > 1 && files.length > 0);
  for (const { id, parents } of merges)
    for (const [from = "", to = ""] of parents.flatMap((parent) => renames(repo, parent, id)))
      if (touched.has(from)) touched.add(to);
  const sinceFloor = diffCommits(repo, floor, head).filter(({ path }) => touched.has(path));
  const committed = without(
    store,
    compose(base.folded, insideSubmodules(repo, sinceFloor)),
    beside.flatMap(({ files }) => files),
  );

  const apart = unmix(tree, committed, dropped);
  return {
    ...moved,
    commit: apart ? (dropped.at(-1)?.id ?? floor) : floor,
    commits: mine.map(({ id, print }) => ({ id, print })),
    committed: apart ?? committed,
  };
}
