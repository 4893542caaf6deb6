import type { Commit } from "../code/commits.js";
import { byPath, endsLike, type FileChange } from "../code/file-change.js";
import type { Store } from "../code/store.js";
import type { Tree } from "../code/tree.js";
import { git } from "../run.js";
import { defaultBranchRefs } from "../worktrees/history.js";
import type { Base } from "./base.js";
import type { Trail } from "./trail.js";

/** What is known of a request's work, for telling its commits from others'. */
export interface Clues {
  base: Base;
  trail: Trail;
  /** Its change when that was last recorded. */
  recorded: readonly FileChange[];
  /** The commits that were under its base and no longer are, as after a rebase of its branch. */
  dropped?: readonly Commit[];
}

/**
 * Gives a test for whether a commit holds recorded work. One file in common, such as the same version
 * bump, is not enough: the commit has to touch only the work's files, or all of them.
 */
function holding(
  recorded: readonly FileChange[],
  isRecorded: (file: FileChange) => boolean,
): (commit: Commit) => boolean {
  const paths = byPath(recorded);
  return ({ parents, files }) => {
    const shared = files.filter(({ path }) => paths.has(path));
    const fits = shared.length === files.length || shared.length === paths.size;
    return parents.length < 2 && fits && shared.some(isRecorded);
  };
}

/** The ids of the commits that make the recorded change again on newer code, as a squash merge does. */
export function squashedUpstream(
  store: Store,
  commits: readonly Commit[],
  recorded: readonly FileChange[],
): string[] {
  const work = byPath(recorded);
  const isRedone = ({ path, before, after }: FileChange): boolean => {
    const change = work.get(path);
    return change !== undefined && store.replay(change, before) === after;
  };
  return commits.filter(holding(recorded, isRedone)).map(({ id }) => id);
}

/**
 * The ids of the commits that are a request's own by some positive sign: peaks has seen them, they
 * hold its recorded work, or the reflog shows them being made on its line or on its branch.
 */
export function ownCommits(
  commits: readonly Commit[],
  { base, trail, recorded, dropped = [] }: Clues,
): Set<string> {
  const seen = new Set(base.commits.map(({ id }) => id));
  const seenPrints = new Set(base.commits.map(({ print }) => print));
  const ownPrints = new Set([...seenPrints, ...trail.made.values()]);
  const olderPrints = new Set(
    dropped.map(({ print }) => print).filter((print) => !ownPrints.has(print)),
  );
  const holdsWork = holding(recorded, endsLike(recorded.filter(({ after }) => after)));

  // Committing the work on a branch makes that the request's branch, even if peaks never ran there.
  const branches = new Set([
    trail.branchedOff ? undefined : base.branch,
    ...commits.filter(holdsWork).map(({ id }) => trail.madeOn.get(id)),
  ]);
  branches.delete(undefined);
  const isOwn = (commit: Commit): boolean => {
    const { id, print } = commit;
    if (seen.has(id) || holdsWork(commit) || trail.made.has(id)) return true;
    if (trail.picked.has(id)) return !olderPrints.has(print);
    // With no rebase here, a copy of an own commit was made elsewhere and pulled.
    return branches.has(trail.madeOn.get(id)) || (trail.picked.size === 0 && seenPrints.has(print));
  };
  return new Set(commits.filter(isOwn).map(({ id }) => id));
}

/**
 * With no reflog to say how they came, the commits on HEAD's first-parent line are all taken for the
 * request's own, but for those that HEAD had already and those that the default branch has. On the
 * default branch itself, only pushed commits below one that is `known` to be its own are left out.
 */
export function presumedOwn(
  { repo, status }: Tree,
  commits: readonly Commit[],
  base: Base,
  known: ReadonlySet<string>,
): string[] {
  const byId = new Map(commits.map((commit) => [commit.id, commit]));
  const line: string[] = [];
  for (let at = commits.at(-1); at && at.id !== base.head; at = byId.get(at.parents[0] ?? ""))
    line.push(at.id);
  const defaults = defaultBranchRefs(repo, []);
  const others = defaults.filter((ref) => ref !== `refs/heads/${status.branch}`);
  if (others.length === 0) return line;
  const oldest = line.findLastIndex((id) => known.has(id));
  const certain = others.length === defaults.length ? 0 : oldest < 0 ? line.length : oldest;
  const apart = git(repo, ["rev-list", "HEAD", "--not", ...others, "--"]);
  return line.filter((id, index) => index < certain || apart.includes(id));
}
