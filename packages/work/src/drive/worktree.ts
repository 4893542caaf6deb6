import { join } from "node:path";
import { askGit, git, resolveCommit } from "@peaks/git";
import {
  type Context,
  exists,
  findWorkTree,
  layout,
  makeFolder,
  PeaksError,
  readText,
  relativePath,
  writeText,
} from "@peaks/runtime-fs";
import { branchOf } from "../delivery.js";
import { ensureFile, WORKTREES } from "../place.js";

/** A config that was never committed must not come back with the branch, or its merge would fail. */
function copyConfig(from: string, to: string): void {
  const config = readText(from, layout.config);
  if (config === undefined) return;
  const ignore = `${layout.home}/.gitignore`;
  if (!exists(to, layout.config)) ensureFile(to, ignore, "/.gitignore\n/config.json\n");
  writeText(to, layout.config, config);
}

export function requireCommit(ctx: Context): void {
  if (findWorkTree(ctx.root) && resolveCommit(ctx, "HEAD")) return;
  const message = "A worktree needs a git repository with a commit. Make one first.";
  throw new PeaksError("GIT_REQUIRED", message);
}

/**
 * The project's root in a WD's own worktree, which is made if need be. Nothing is ever removed: a
 * branch from an earlier try is taken up, and `base` then says where its work began.
 */
export function openWorktree(ctx: Context, slug: string): { root: string; base?: string } {
  const [path, branch] = [`${WORKTREES}/${slug}`, branchOf(slug)];
  const folder = join(makeFolder(ctx.root, WORKTREES), slug);
  ensureFile(ctx.root, `${WORKTREES}/.gitignore`, "*\n");
  const isOld = resolveCommit(ctx, `refs/heads/${branch}`) !== undefined;
  if (!exists(ctx.root, `${path}/.git`)) {
    // `--force` only overrules git's record of a folder that has been deleted.
    const how = isOld ? ["--force", "--", folder, branch] : ["-b", branch, "--", folder, "HEAD"];
    git(ctx, ["worktree", "add", "--quiet", ...how]);
  }
  const root = makeFolder(folder, relativePath(findWorkTree(ctx.root) ?? ctx.root, ctx.root));
  copyConfig(ctx.root, root);
  const commit = isOld ? askGit(ctx, ["merge-base", "HEAD", `refs/heads/${branch}`]) : undefined;
  return { root, base: commit };
}
