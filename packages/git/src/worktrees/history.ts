import { askGit, git, type Repo, resolveCommit } from "../run.js";
import type { Worktree } from "./list.js";

const usualNames = ["main", "master", "trunk", "develop"];

/** The default branch's local and remote refs: the one the remote names, else the likeliest. */
export function defaultBranchRefs(repo: Repo, worktrees: readonly Worktree[]): string[] {
  const format = "--format=%(refname) %(symref:lstrip=3)";
  const refs = git(repo, ["for-each-ref", format, "refs/heads", "refs/remotes"])
    .split("\n")
    .map((line) => line.split(" "));
  const targets = new Map(refs.map(([ref = "", target]) => [ref, target]));
  const names = [
    targets.get("refs/remotes/origin/HEAD"),
    askGit(repo, ["config", "init.defaultBranch"]),
    ...usualNames,
    worktrees[0]?.branch,
  ];
  const refsOf = (name: string): string[] =>
    [`refs/heads/${name}`, `refs/remotes/origin/${name}`].filter((ref) => targets.has(ref));
  return names.map((name) => (name ? refsOf(name) : [])).find((found) => found.length > 0) ?? [];
}

export function isAncestor(repo: Repo, commit: string, of: string): boolean {
  return askGit(repo, ["merge-base", "--is-ancestor", commit, of]) !== undefined;
}

/** Whether `commit` is a step of the branch's own line, rather than work brought in from a side. */
export function isOnLine(repo: Repo, commit: string, ref: string): boolean {
  return git(repo, ["rev-list", "--first-parent", ref, `^${commit}^@`]).includes(commit);
}

const exactDiff = ["--no-color", "--no-ext-diff", "--no-textconv", "--no-renames", "--no-relative"];

function patchIds(repo: Repo, command: string, args: readonly string[]): string[] {
  const input = git(repo, [command, ...exactDiff, "--full-index", "--unified=0", ...args]);
  return git(repo, ["patch-id", "--stable"], { input }).match(/^\w+/gm) ?? [];
}

/** `<blob> <path>` for each file version that a diff or a log brings. */
function fileVersions(repo: Repo, command: string, args: readonly string[]): string[] {
  const raw = git(repo, [command, ...exactDiff, "--raw", "--no-abbrev", "-z", ...args]);
  return [...raw.matchAll(/ (\w+) [A-Z]\0([^\0]+)/g)].map(([, blob, path]) => `${blob} ${path}`);
}

/**
 * Whether the work up to `commit` reached `ref`: merged, rebased or squashed. A trial merge would
 * be shorter, but it writes objects into the repository.
 */
export function isContained(repo: Repo, commit: string, ref: string): boolean {
  const base = askGit(repo, ["merge-base", commit, ref]);
  if (base === undefined || base === commit) return base === commit;
  if (!/^\+/m.test(git(repo, ["cherry", ref, commit]))) return true;
  const versions = fileVersions(repo, "diff", [base, commit]);
  const file = versions[0]?.replace(/^\w+ /, "");
  if (file === undefined) return false;
  // A squash has to touch every file of the branch, so one of them narrows the search.
  const since = ["--format=commit %H", "--full-diff", `${base}..${ref}`];
  const candidates = [...since, "--", `:(top,literal)${file}`];
  const arrived = new Set(fileVersions(repo, "log", candidates));
  if (versions.every((version) => arrived.has(version))) return true;
  const [whole = ""] = patchIds(repo, "diff", [base, commit]);
  return patchIds(repo, "log", candidates).includes(whole);
}

/** Whether work that changed some files on a branch, since the commit `base`, has yet to reach the default branch. */
export function isUnmerged(repo: Repo, branch: string, base: string, paths: string[]): boolean {
  // Most work is done on such a branch, and then git need not start.
  if (/^(main|master)$/.test(branch) || paths.length === 0) return false;
  const [own, refs] = [`refs/heads/${branch}`, defaultBranchRefs(repo, [])];
  if (refs.length === 0 || refs.includes(own)) return false;
  const files = paths.slice(0, 20).map((path) => `:(literal)${path}`);
  const touching = askGit(repo, ["rev-list", "-1", ...refs, `^${base}`, "--", ...files]);
  if (!touching) return touching === "";
  const tip = resolveCommit(repo, own);
  return !!tip && !refs.some((ref) => isContained(repo, tip, ref));
}
