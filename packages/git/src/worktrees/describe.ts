import type { WorktreeVerdict } from "./verify.js";

/**
 * `CHANGED [DIRTY] .worktrees/cart (feat/cart): 2 new commits`. The `label` stands in for the
 * branch.
 */
export function describeVerdict(worktree: WorktreeVerdict & { label?: string }): string {
  const { verdict, dirty, path, branch, detail, label = branch ?? "detached" } = worktree;
  return `${verdict}${dirty ? " [DIRTY]" : ""} ${path} (${label})${detail ? `: ${detail}` : ""}`;
}
