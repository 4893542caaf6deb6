import { otherCheckouts } from "@peaks/runtime-fs";
import * as v from "valibot";
import { askGit, type Repo } from "../run.js";
import { type GitStatus, readStatus } from "../status.js";
import { defaultBranchRefs, isAncestor } from "./history.js";
import { isDirty, listWorktrees } from "./list.js";

/** A checkout as a checkpoint remembers it. */
export interface SavedWorktree {
  /** Its top folder, relative to the root. The current checkout is `.`. */
  path: string;
  /** `null` on a detached HEAD. */
  branch: string | null;
  /** `null` before the first commit, and absent if the checkpoint does not say. */
  commit?: string | null;
  clean: boolean;
  /** Whether work was committed on the branch. One without any has nothing to deliver. */
  ownCommits?: boolean;
  /** Set when a record other than git, such as a backlog, says that the work was delivered. */
  delivered?: boolean;
}

export const SavedWorktree: v.GenericSchema<SavedWorktree> = v.object({
  path: v.string(),
  branch: v.nullable(v.string()),
  commit: v.nullish(v.string()),
  clean: v.boolean(),
  ownCommits: v.optional(v.boolean()),
  delivered: v.optional(v.boolean()),
});

function save(repo: Repo, path: string, status: GitStatus): SavedWorktree {
  return { path, branch: status.branch, commit: status.head, clean: !isDirty(repo, path, status) };
}

function hasOwnCommits(repo: Repo, saved: SavedWorktree, defaults: readonly string[]): boolean {
  const { branch, commit } = saved;
  if (!commit) return false;
  if (!defaults.some((ref) => isAncestor(repo, commit, ref))) return true;
  // Once a branch is merged, only its reflog tells it from one that never moved.
  const moves = branch && askGit(repo, ["log", "-g", "--format=%gs", `refs/heads/${branch}`, "--"]);
  return /^commit/m.test(moves ?? "");
}

/**
 * Every checkout of the repository, the current one first. `status` is that of the root. With no
 * other checkout, git is not started.
 */
export function recordWorktrees(repo: Repo, status: GitStatus): SavedWorktree[] {
  const here = save(repo, ".", status);
  if (otherCheckouts(repo.root).length === 0) return [here];
  const worktrees = listWorktrees(repo);
  const defaults = defaultBranchRefs(repo, worktrees);
  const others = worktrees
    .filter(({ path, present }) => present && path !== ".")
    .map(({ path }) => save(repo, path, readStatus(repo, path)))
    .map((saved) => ({ ...saved, ownCommits: hasOwnCommits(repo, saved, defaults) }));
  return [here, ...others];
}
