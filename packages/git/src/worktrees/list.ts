import { resolve } from "node:path";
import { exists, findWorkTree, otherCheckouts, relativePath } from "@peaks/runtime-fs";
import { git, type Repo } from "../run.js";
import type { GitStatus } from "../status.js";

/** A checkout that git has on its books. */
export interface Worktree {
  /** Its top folder, relative to the root. The current checkout is `.`. */
  path: string;
  branch: string | null;
  /** False once its folder is deleted, although git still lists it. */
  present: boolean;
}

export function listWorktrees(repo: Repo): Worktree[] {
  const here = findWorkTree(repo.root);
  if (!here) return [];
  const records = git(repo, ["worktree", "list", "--porcelain"]).trim().split("\n\n");
  return records.flatMap((record) => {
    const lines = record.split("\n");
    const field = (prefix: string): string | undefined =>
      lines.find((line) => line.startsWith(prefix))?.slice(prefix.length);
    if (lines.includes("bare")) return [];
    const top = resolve(field("worktree ") ?? "");
    return {
      path: top === here ? "." : relativePath(repo.root, top),
      branch: field("branch refs/heads/") ?? null,
      present: exists(top, ".git"),
    };
  });
}

/** Worktrees kept inside the checkout at `path`. Git reports each as an untracked folder. */
export function nestedWorktrees(repo: Repo, path: string, status: GitStatus): string[] {
  const top = findWorkTree(resolve(repo.root, path)) ?? repo.root;
  const folders = status.entries.filter((entry) => entry.path.endsWith("/"));
  if (folders.length === 0) return [];
  const checkouts = [repo.root, ...otherCheckouts(repo.root)].map(findWorkTree);
  return folders.map((entry) => entry.path).filter((at) => checkouts.includes(resolve(top, at)));
}

export function isDirty(repo: Repo, path: string, status: GitStatus): boolean {
  return status.entries.length > nestedWorktrees(repo, path, status).length;
}
