import { join } from "node:path";
import { askGit, git, listWorktrees, markLanded, resolveCommit } from "@peaks/git";
import { baseOf, type RequestRef, readSummary } from "@peaks/requests";
import {
  type Context,
  exists,
  findWorkTree,
  layout,
  makeFolder,
  readText,
  relativePath,
  writeText,
} from "@peaks/runtime-fs";
import { branchOf, ensureFile, isOwnWorktree, type Place, WORKTREES } from "../place.js";

/** A config that was never committed must not come back with the branch, or its merge would fail. */
export function copyConfig(from: string, to: string): void {
  const config = readText(from, layout.config);
  if (config === undefined) return;
  const ignore = `${layout.home}/.gitignore`;
  if (!exists(to, layout.config)) ensureFile(to, ignore, "/.gitignore\n/config.json\n");
  writeText(to, layout.config, config);
}

/** The project's root in the worktree with this name. */
export function rootOfWorktree({ root }: Context, name: string): string {
  return makeFolder(join(root, WORKTREES, name), relativePath(findWorkTree(root) ?? root, root));
}

/** Makes a worktree, and gives the project's root in it. */
export function addWorktree(ctx: Context, name: string, how: string[], start: string): string {
  const folder = join(makeFolder(ctx.root, WORKTREES), name);
  ensureFile(ctx.root, `${WORKTREES}/.gitignore`, "*\n");
  git(ctx, ["worktree", "add", "--quiet", ...how, "--", folder, start]);
  return rootOfWorktree(ctx, name);
}

/**
 * The project's root in a WD's own worktree, which is made at the commit `start` if need be. A branch
 * from an earlier try is taken up instead, and `base` then says where its work began.
 */
export function openWorktree(
  ctx: Context,
  slug: string,
  start: string,
): { root: string; base?: string } {
  const branch = branchOf(slug);
  const isOld = resolveCommit(ctx, `refs/heads/${branch}`) !== undefined;
  const isThere = exists(ctx.root, `${WORKTREES}/${slug}/.git`);
  // `--force` only overrules git's record of a folder that has been deleted.
  if (!isThere)
    addWorktree(ctx, slug, isOld ? ["--force"] : ["--force", "-b", branch], isOld ? branch : start);
  markLanded(ctx, branch, false);
  const root = rootOfWorktree(ctx, slug);
  copyConfig(ctx.root, root);
  return {
    root,
    base: isOld ? askGit(ctx, ["merge-base", start, `refs/heads/${branch}`]) : undefined,
  };
}

/**
 * Makes the worktree again that a WD's request went with, and gives the project's root in it. There
 * is none if the request had none, or if its branch has since been checked out in another place.
 */
export function reopenWorktree(
  ctx: Context,
  group: Place,
  request: RequestRef,
): string | undefined {
  const [{ id }, home] = [request, { ...ctx, root: group.root }];
  if (!request.isCopy || !isOwnWorktree(group, id, request.home ?? ctx.root)) return undefined;
  const holder = listWorktrees(home).find((each) => each.present && each.branch === branchOf(id));
  if (holder && holder.path !== `${WORKTREES}/${id}`) return undefined;
  const { head } = baseOf(readSummary(ctx.root, request));
  return openWorktree(home, id, (head && resolveCommit(home, head)) || "HEAD").root;
}
