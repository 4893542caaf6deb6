import { resolve } from "node:path";
import { attempt, PeaksError, relativePath } from "@peaks/runtime-fs";
import { nameSome } from "@peaks/text";
import { diffCommits, fromTop, stagedChanges } from "../code/commits.js";
import { isExcluded } from "../code/exclusions.js";
import { byPath, type FileChange } from "../code/file-change.js";
import { readTree } from "../code/tree.js";
import { git, type Repo, requireWorkTree, resolveCommit } from "../run.js";
import { readStatus } from "../status.js";
import { listWorktrees } from "../worktrees/list.js";
import { stage } from "./objects.js";

/** A branch, and the commit that it was seen at. */
export interface Tip {
  branch: string;
  commit: string;
}

/** The project's root in the checkout that has a branch out, if one has. */
export function checkoutOf(repo: Repo, branch: string): Repo | undefined {
  const path = listWorktrees(repo).find((each) => each.present && each.branch === branch)?.path;
  if (path === undefined || path === ".") return path === "." ? repo : undefined;
  const folder = relativePath(requireWorkTree(repo), repo.root);
  return { root: resolve(repo.root, path, folder), env: repo.env };
}

/**
 * Of the files that a move changes, those with uncommitted work, which the move has to leave as they
 * are. That is safe for peaks' own files, for `kept` ones, and for one that has its new content already.
 */
export function sparedFiles(
  checkout: Repo,
  incoming: readonly FileChange[],
  kept: readonly string[],
): FileChange[] {
  const { entries } = readStatus(checkout, requireWorkTree(checkout));
  const dirty = new Set(entries.map(({ path }) => fromTop(checkout)(path)));
  const touched = incoming.filter(({ path }) => dirty.has(path));
  const code = touched.filter(({ path }) => !isExcluded(path, true) && !kept.includes(path));
  if (code.length === 0) return touched;
  const [onDisk, staged] = [readTree(checkout).read(code), byPath(stagedChanges(checkout))];
  const overlapping = code
    .filter(
      ({ path, after }) =>
        onDisk.get(path) !== after || (staged.has(path) && staged.get(path)?.after !== after),
    )
    .map(({ path }) => path);
  if (overlapping.length === 0) return touched;
  throw new PeaksError(
    "UNCOMMITTED_OVERLAP",
    `Uncommitted work in ${nameSome(overlapping)} is in the way. Commit that, or stash just those files.`,
    { data: { files: overlapping } },
  );
}

/** Moves a branch forward, with the checkout that has it out. It refuses if the branch is no longer at its tip. */
export function moveBranch(repo: Repo, from: Tip, to: string, kept: readonly string[]): void {
  const ref = `refs/heads/${from.branch}`;
  const refuseMoved = (): void => {
    if (resolveCommit(repo, ref) === from.commit) return;
    throw new PeaksError(
      "TARGET_MOVED",
      `${from.branch} has moved meanwhile, so the checks did not see what it would hold.`,
    );
  };
  refuseMoved();
  const checkout = checkoutOf(repo, from.branch);
  if (!checkout)
    return void git(repo, ["update-ref", "-m", "peaks work land", ref, to, from.commit]);

  // Git leaves a file alone if the index has its new version already.
  const spared = sparedFiles(checkout, diffCommits(checkout, from.commit, to), kept);
  const staged = byPath(stagedChanges(checkout));
  stage(checkout, new Map(spared.map(({ path, after }) => [path, after])));
  const forward = ["merge", "--quiet", "--ff-only", "--no-autostash", "--no-overwrite-ignore", to];
  const result = attempt(() => git(checkout, forward));
  if (!(result instanceof PeaksError)) return;
  const earlier = spared.map(
    ({ path, before }) =>
      [path, staged.has(path) ? (staged.get(path)?.after ?? null) : before] as const,
  );
  attempt(() => stage(checkout, new Map(earlier)));
  refuseMoved();
  const isOverlap = /would be overwritten|would lose/.test(result.message);
  throw isOverlap ? new PeaksError("UNCOMMITTED_OVERLAP", result.message) : result;
}
