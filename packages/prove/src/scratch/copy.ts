import { constants, cpSync, mkdirSync, readlinkSync, symlinkSync, writeFileSync } from "node:fs";
import { copyFile } from "node:fs/promises";
import { dirname, join, posix, relative, resolve } from "node:path";
import { fileAt, git, requireWorkTree, statOf, type Tree } from "@peaks/git";
import {
  commonGitFolder,
  errorCode,
  exists,
  gitFolder,
  isWithin,
  relativePath,
} from "@peaks/runtime-fs";

/** Makes a link in the copy like one in the original. If that leads into the original, this one leads into the copy. */
export function copyLink(top: string, copy: string, path: string): void {
  const text = readlinkSync(join(top, path));
  const target = resolve(top, dirname(path), text);
  const own = isWithin(top, target) ? relative(dirname(join(top, path)), target) || "." : target;
  symlinkSync(own, join(copy, path), "junction");
}

/** Makes the copy a repository at the same commit, which reads the original's objects and never writes to it. */
function borrowHistory({ status }: Tree, top: string, copy: string): void {
  const [own, common = top] = [join(copy, ".git"), commonGitFolder(top)];
  for (const folder of ["objects/info", "refs"]) mkdirSync(join(own, folder), { recursive: true });
  writeFileSync(join(own, "objects/info/alternates"), `${join(common, "objects")}\n`);
  writeFileSync(join(own, "HEAD"), `${status.head ?? "ref: refs/heads/main"}\n`);
  const borrowed = [
    [gitFolder(top) ?? common, "index"],
    ...["packed-refs", "refs/tags", "shallow"].map((name) => [common, name]),
  ];
  for (const [from = "", name = ""] of borrowed)
    if (exists(from, name)) cpSync(join(from, name), join(own, name), { recursive: true });
}

/** A file that the user cannot read, or that has gone meanwhile, is no use to the tests either. */
function unlessUnreadable(error: unknown): void {
  if (errorCode(error) !== "EACCES" && errorCode(error) !== "ENOENT") throw error;
}

/**
 * Copies the whole repository's files as they stand, without what git ignores. Nothing is hard-linked,
 * as a test that wrote to such a file would change the user's. It gives up once `signal` is aborted.
 */
export async function copyFiles(tree: Tree, copy: string, signal?: AbortSignal): Promise<void> {
  const top = requireWorkTree(tree.repo);
  const tracked = git(tree.repo, ["ls-files", "-z"], { cwd: top }).split("\0").filter(Boolean);
  const prefix = relativePath(top, tree.repo.root);
  const untracked = tree.status.entries
    .filter(({ code }) => code === "??")
    .map(({ path }) => path.replace(/\/$/, ""));
  const added = tree.uncommitted().map(({ path }) => posix.join(prefix, path));
  const isBorrowed = /(^|\/)(node_modules|\.venv|__pycache__|\.worktrees)(\/|$)/;
  const paths = [
    ...new Set([...tracked, ...[...untracked, ...added].filter((path) => !isBorrowed.test(path))]),
  ];
  for (const folder of new Set(paths.map(posix.dirname)))
    mkdirSync(join(copy, folder), { recursive: true });

  const queue = paths.values();
  const work = async (): Promise<void> => {
    for (const path of queue) {
      if (signal?.aborted) return;
      const [from, to] = [join(top, path), join(copy, path)];
      const stats = statOf(top, path);
      if (stats?.isSymbolicLink()) copyLink(top, copy, path);
      // A submodule.
      else if (stats?.isDirectory())
        cpSync(from, to, {
          recursive: true,
          verbatimSymlinks: true,
          filter: (each) => !/[\\/](\.git|node_modules)$/.test(each),
        });
      else if (stats?.isFile())
        await copyFile(fileAt(top, path), fileAt(copy, path), constants.COPYFILE_FICLONE).catch(
          unlessUnreadable,
        );
    }
  };
  await Promise.all([work(), work(), work(), work()]);
  borrowHistory(tree, top, copy);
}
