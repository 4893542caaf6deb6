import { relative, resolve } from "node:path";
import type { SavedWorktree } from "@peaks/git";
import { exists, findWorkTree, orAbsent, relativePath } from "@peaks/runtime-fs";
import { allRequests } from "../list.js";
import { baseOf, readSummary } from "../summary.js";
import { lostRequests } from "./place.js";

/** The worktrees that went with a request open in them. No checkpoint that is left need have seen one. */
export function lostWorktrees(root: string): (SavedWorktree & { requestId: string })[] {
  const toTop = relative(root, findWorkTree(root) ?? root);
  return lostRequests(root, allRequests(root), ["open"])
    .filter(({ checkout }) => !exists(checkout, "."))
    .map((ref) => {
      const { branch = null, head } = orAbsent(() => baseOf(readSummary(root, ref))) ?? {};
      const path = relativePath(root, resolve(ref.checkout, toTop));
      return { path, branch, commit: head, clean: true, ownCommits: false, requestId: ref.id };
    });
}
