import { askGit, type Repo } from "@peaks/git";
import { findWorkTree } from "@peaks/runtime-fs";
import { isPrivate, workflowFolders } from "./places.js";

/** Tells whether a path, relative to the folder that is watched, has no bearing on the overview. */
export type Scope = (path: string, known: boolean) => boolean;

/** Work definitions may depend on files in these too. Projects often git-ignore them all. */
const alwaysWatched = new Set([...workflowFolders, ".spec", ".decisions", ".kb"]);

const neverWatched = /(^|\/)(\.git|\.worktrees|node_modules|__pycache__|\.venv)(\/|$)/;

/**
 * A checkout's workflow folders and the code that git does not ignore. `known` says that a path was
 * there at the start, when one listing answers for nearly all. Git is asked about the others.
 */
export function checkoutScope(repo: Repo): Scope {
  const inRepository = findWorkTree(repo.root) !== undefined;
  const listing = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
  const suspects = new Set(inRepository ? askGit(repo, listing)?.split(/\/?\0/) : []);
  const ignored = new Set<string>();
  return (path, known) => {
    if (path === "." || (path === ".git" && !inRepository)) return false;
    if (neverWatched.test(path) || isPrivate(path)) return true;
    if (alwaysWatched.has(path.split("/")[0] ?? "")) return false;
    // Without git, no evidence can be outdated by the code.
    if (!inRepository || ignored.has(path)) return true;
    if (known && !suspects.has(path)) return false;
    if (askGit(repo, ["check-ignore", "--quiet", "--", `./${path}`]) === undefined) return false;
    ignored.add(path);
    return true;
  };
}

/** In git's own folder: what a commit, a switch of branch or a new worktree touches. */
export const gitScope: Scope = (path) =>
  !/^(\.|HEAD|packed-refs|refs(\/heads(\/.*)?)?|worktrees(\/[^/]+(\/HEAD)?)?)$/.test(path);
