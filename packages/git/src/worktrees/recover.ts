import { mkdirSync } from "node:fs";
import { resolve } from "node:path";
import {
  attempt,
  fileInfo,
  listFiles,
  listFolders,
  PeaksError,
  type Report,
  relativePath,
} from "@peaks/runtime-fs";
import { nameSome } from "@peaks/text";
import { git, type Repo, resolveCommit } from "../run.js";
import { listWorktrees } from "./list.js";
import type { SavedWorktree } from "./record.js";
import { lastTrace, needsRecovery, verifyWorktrees } from "./verify.js";

export interface Recovery {
  /** `from` is the branch, the backup tag or the commit. */
  recovered: { path: string; branch: string | null; from: string }[];
  skipped: { path: string; reason: string }[];
}

function isOccupied({ root }: Repo, path: string): boolean {
  const info = fileInfo(root, path);
  if (!info?.isDirectory()) return info !== undefined;
  return listFiles(root, path).length + listFolders(root, path).length > 0;
}

/** Makes the checkout again, and its branch if need be. Tells what it started from. */
function recreate(repo: Repo, saved: SavedWorktree): string {
  const { path, branch } = saved;
  if (isOccupied(repo, path)) throw new PeaksError("PATH_TAKEN", "other files are in its place");
  const kept = branch !== null && resolveCommit(repo, `refs/heads/${branch}`) !== undefined;
  const trace = kept ? undefined : lastTrace(repo, saved);
  if (branch && trace) git(repo, ["branch", "--", branch, trace.commit]);
  const start = branch ?? trace?.commit ?? "";
  if (listWorktrees(repo).some((listed) => listed.path === path)) {
    // Git still has this checkout's HEAD and staged files, which adding it afresh would discard.
    mkdirSync(resolve(repo.root, path), { recursive: true });
    git(repo, ["worktree", "repair"]);
    git(repo, ["checkout-index", "--all", "--index"], { cwd: path });
  } else git(repo, ["worktree", "add", "--quiet", "--", resolve(repo.root, path), start]);
  return trace?.tag ?? trace?.commit ?? start;
}

function select(repo: Repo, saved: readonly SavedWorktree[], path: string): SavedWorktree[] {
  const chosen = saved.filter((one) => one.path === relativePath(repo.root, path));
  if (chosen.length > 0) return chosen;
  const known = nameSome(saved.map((one) => one.path)) || "none";
  throw new PeaksError("WORKTREE_NOT_FOUND", `No worktree ${path} is recorded. Known: ${known}.`);
}

/** Recreates the saved worktrees that are gone, or the one at `path`. Nothing is overwritten. */
export function recoverWorktrees(
  repo: Repo,
  saved: readonly SavedWorktree[],
  path?: string,
): Report<Recovery> {
  const data: Recovery = { recovered: [], skipped: [] };
  const warnings: string[] = [];
  for (const one of path === undefined ? saved : select(repo, saved, path)) {
    const [found] = verifyWorktrees(repo, [one]).filter(needsRecovery);
    if (!found) continue;
    const from = found.recoverable ? attempt(() => recreate(repo, one)) : undefined;
    if (typeof from === "string") {
      data.recovered.push({ path: one.path, branch: one.branch, from });
      if (!one.clean) warnings.push(`${one.path} had uncommitted changes, which may be lost.`);
    } else data.skipped.push({ path: one.path, reason: from?.message ?? found.detail ?? "" });
  }
  if (data.skipped.length === 0) return { data, warnings };
  const causes = data.skipped.map((one) => `${one.path} (${one.reason})`);
  const message = `Cannot recover ${nameSome(causes)}.`;
  return { data, warnings, failure: { code: "RECOVERY_INCOMPLETE", message } };
}
