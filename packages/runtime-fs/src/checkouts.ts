import { basename, dirname, join, relative, resolve } from "node:path";
import { hashText } from "@peaks/text";
import { exists, fileInfo, listFolders, readText } from "./read.js";
import { findWorkTree, relativePath } from "./root.js";

// These read git's own pointer files, as starting git would cost more than most commands do.

/** The git folder of the work tree at `top`, which holds its HEAD and index. */
export function gitFolder(top: string): string | undefined {
  if (fileInfo(top, ".git")?.isDirectory()) return join(top, ".git");
  const pointer = /^gitdir: (.+)/.exec(readText(top, ".git") ?? "")?.[1];
  return pointer && resolve(top, pointer.trim());
}

/** The git folder that all of a repository's worktrees share. */
export function commonGitFolder(top: string): string | undefined {
  const own = gitFolder(top);
  return own && resolve(own, readText(own, "commondir")?.trim() ?? ".");
}

/** The common git folder, and the folder in it where peaks keeps what is this project's. */
export function gitHome(root: string): { git: string; folder: string } | undefined {
  const top = findWorkTree(root);
  const git = top && commonGitFolder(top);
  return git
    ? { git, folder: `peaks/${hashText(relativePath(top, root)).slice(0, 8)}` }
    : undefined;
}

/** This project's root in the repository's main checkout; `root` itself outside a linked worktree. */
export function mainCheckout(root: string): string {
  const top = findWorkTree(root);
  const common = top && commonGitFolder(top);
  if (!common || basename(common) !== ".git") return root;
  return join(dirname(common), relative(top, root));
}

/** This project's root in each other checkout of the repository that is still on disk. */
export function otherCheckouts(root: string): string[] {
  const top = findWorkTree(root);
  const common = top && commonGitFolder(top);
  if (!common) return [];
  const linked = listFolders(common, "worktrees").flatMap((name) => {
    const pointer = readText(common, `worktrees/${name}/gitdir`)?.trim();
    if (!pointer) return [];
    return join(dirname(resolve(common, "worktrees", name, pointer)), relative(top, root));
  });
  return [mainCheckout(root), ...linked].filter((other) => other !== root && exists(other, "."));
}
