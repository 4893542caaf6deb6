import type { Commit } from "../code/commits.js";
import { endsLike, type FileChange } from "../code/file-change.js";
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
  const isRecorded = endsLike(recorded.filter(({ after }) => after));
  const holdsWork = ({ parents, files }: Commit): boolean =>
    parents.length < 2 && files.some(isRecorded);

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
 * request's own, but for those that HEAD had already and those that the default branch has.
 */
export function presumedOwn(
  { repo, status }: Tree,
  commits: readonly Commit[],
  base: Base,
): string[] {
  const byId = new Map(commits.map((commit) => [commit.id, commit]));
  const line: string[] = [];
  for (let at = commits.at(-1); at && at.id !== base.head; at = byId.get(at.parents[0] ?? ""))
    line.push(at.id);
  const defaults = defaultBranchRefs(repo, []);
  if (defaults.length === 0 || defaults.includes(`refs/heads/${status.branch}`)) return line;
  const apart = git(repo, ["rev-list", "HEAD", "--not", ...defaults, "--"]);
  return line.filter((id) => apart.includes(id));
}
