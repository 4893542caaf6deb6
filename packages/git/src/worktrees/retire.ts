import { posix } from "node:path";
import { commonGitFolder, exists, move, remove, writeText } from "@peaks/runtime-fs";
import { hashText } from "@peaks/text";
import { askGit, type Repo, requireWorkTree } from "../run.js";

/** Where it is noted that a branch has landed, for the checkpoints that still list its worktree. */
function markOf(repo: Repo, branch: string): [folder: string, path: string] {
  return [commonGitFolder(requireWorkTree(repo)) ?? repo.root, `peaks/landed/${hashText(branch)}`];
}

export function hasLanded(repo: Repo, branch: string | null): boolean {
  return branch !== null && exists(...markOf(repo, branch));
}

export function markLanded(repo: Repo, branch: string, isLanded: boolean): void {
  if (isLanded) writeText(...markOf(repo, branch), `${branch}\n`);
  else remove(...markOf(repo, branch));
}

/** Deletes a worktree with all that is in it. It goes in one step, so that a kill leaves it whole or gone. */
export function deleteWorktree(repo: Repo, path: string): void {
  const bin = posix.join(path, "../.removed");
  remove(repo.root, bin);
  if (exists(repo.root, path)) move(repo.root, path, bin);
  // Twice, for one that `git worktree add` has left locked. Git may also have forgotten it already.
  askGit(repo, ["worktree", "remove", "--force", "--force", "--", path]);
  remove(repo.root, bin);
}
