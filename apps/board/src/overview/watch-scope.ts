import { join } from "node:path";
import type { Repo } from "@peaks/git";
import { askGit } from "@peaks/git";
import type { Context } from "@peaks/runtime-fs";
import { commonGitFolder, findWorkTree, layout, listFolders } from "@peaks/runtime-fs";
import { checkouts, isPrivate, workflowFolders } from "./places.js";

/** Tells whether a path, relative to the folder that is watched, has no bearing on the overview. */
export type Scope = (path: string, known: boolean) => boolean;

/** Work definitions may depend on files in these too. Projects often git-ignore them all. */
const alwaysWatched = new Set([...workflowFolders, ".spec", ".decisions", ".kb"]);

const neverWatched = /(^|\/)(\.git|\.worktrees|node_modules|__pycache__|\.venv)(\/|$)/;

/** Each session is an area of its own. */
const inSession = /^\.peaks\/_runtime\/[^/]+\//;

/**
 * A checkout's workflow folders and the code that git does not ignore. `known` says that a path was
 * there at the start, when one listing answers for nearly all. Git is asked about the others.
 */
function checkoutScope(repo: Repo): Scope {
  const inRepository = findWorkTree(repo.root) !== undefined;
  const listing = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
  const suspects = new Set(inRepository ? askGit(repo, listing)?.split(/\/?\0/) : []);
  const ignored = new Set<string>();
  return (path, known) => {
    if (path === "." || (path === ".git" && !inRepository)) return false;
    if (neverWatched.test(path) || isPrivate(path) || inSession.test(path)) return true;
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
const gitScope: Scope = (path) =>
  !/^(\.|HEAD|packed-refs|refs(\/heads(\/.*)?)?|worktrees(\/[^/]+(\/HEAD)?)?)$/.test(path);

/** A folder to watch. Its scope is worked out only when watching begins, as that calls git. */
export interface Area {
  top: string;
  scope(): Scope;
}

function sessionAreas(root: string): Area[] {
  return listFolders(root, layout.runtime)
    .map((name) => `${layout.runtime}/${name}`)
    .filter((path) => !isPrivate(path) && !path.endsWith(".lock"))
    .map((path) => ({ top: join(root, path), scope: () => () => false }))
    .reverse();
}

/** What there is to watch, the likeliest to change first. `gitFolder` is among the areas. */
export function areasOf({ root, env }: Context): { areas: Area[]; gitFolder?: string } {
  const roots = checkouts(root);
  const gitFolder = commonGitFolder(findWorkTree(root) ?? root);
  const areas = [
    ...(gitFolder ? [{ top: gitFolder, scope: () => gitScope }] : []),
    ...roots.map((top) => ({ top, scope: () => checkoutScope({ root: top, env }) })),
    ...roots.flatMap(sessionAreas),
  ];
  return { areas, gitFolder };
}
