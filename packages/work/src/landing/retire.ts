import { join } from "node:path";
import {
  askGit,
  checkoutOf,
  contentOf,
  deleteWorktree,
  fromTop,
  git,
  isAncestor,
  isContained,
  isExcluded,
  isKeyFile,
  isOutput,
  markLanded,
  type Repo,
  readTree,
  resolveCommit,
  type Tree,
} from "@peaks/git";
import { copyFile, keepCopy, openRequests, reread } from "@peaks/requests";
import { type Context, exists, layout, move } from "@peaks/runtime-fs";
import { filesUnder } from "@peaks/session";
import { nameSome } from "@peaks/text";
import { commitMessage } from "@peaks/workflow";
import { branchOf, type Place, WORKTREES } from "../place.js";
import { collectPapers } from "./papers.js";
import type { Passed } from "./passed.js";

/** The messages of the commits that a branch has and the target lacks, newest first. Merges are left out. */
export function messagesBeyond(repo: Repo, tip: string, target: string): string[] {
  const log = ["log", "-z", "--no-merges", "--no-show-signature", "--format=%B"];
  return git(repo, [...log, tip, `^${target}`, "--"])
    .split("\0")
    .filter(Boolean);
}

/** The files that only this worktree has. Of those that git ignores, only keys and passwords count. */
function leftoversOf({ repo, files }: Passed, tree: Tree, home: string): string[] {
  const landed = new Map(files.map(({ path, after }) => [path, after]));
  const code = tree.uncommitted().filter(({ path, after }) => landed.get(path) !== after);
  const documents = tree.status.entries
    .map(({ path }) => fromTop(repo)(path))
    .filter((path) => isExcluded(path, true) && path !== layout.attributes);
  const isAtHome = (path: string): boolean => {
    const [own, other] = [contentOf(repo.root, path), contentOf(home, path)];
    return !!own && !!other && own.equals(other);
  };
  return [...code.map(({ path }) => path), ...documents, ...tree.ignored.filter(isKeyFile)].filter(
    (path) => !isAtHome(path),
  );
}

/** Where the ignored files of removed worktrees go. */
export const SALVAGED: string = `${layout.runtime}/salvaged`;

/** Keeps the ignored files that no tool is known to make, since nobody can tell whether they were written by hand. */
function salvage({ repo, ignored }: Tree, home: string, name: string): void {
  const isMade = (path: string): boolean =>
    path.startsWith("../") || isOutput(path) || isExcluded(path, false);
  for (const path of ignored.filter((each) => !isMade(each) && !isKeyFile(each)))
    move(home, join(repo.root, path), `${SALVAGED}/${name}/${path}`);
}

/** Copies a request's files to the group's checkout. Its documents come last, as they make it a request. */
async function bringHome({ repo, request }: Passed, home: Context): Promise<void> {
  const documents = Object.values(request.paths);
  const files = [request.session.dir, layout.code]
    .flatMap((folder) => filesUnder(repo.root, folder))
    .filter((path) => !path.includes("/checkpoints/") && !documents.includes(path));
  const isOwn = (path: string): boolean => path.includes(request.id);
  for (const path of [...files, ...documents])
    if (isOwn(path) || !exists(home.root, path)) copyFile(repo.root, path, home.root, path);
  await keepCopy(home.root, reread(home, request));
}

/** Whether all of a commit's history is on the target, or is only what a landing has committed and squashed. */
function isSpent(repo: Repo, tip: string, target: string, message: string): boolean {
  if (isAncestor(repo, tip, target)) return true;
  return (
    messagesBeyond(repo, tip, target).every((each) => each.includes(message)) &&
    isContained(repo, tip, target)
  );
}

/** Removes the worktree and the branch of a WD that has landed, as far as nothing is lost by that. Says what stays, and why. */
export async function retire(
  home: Context,
  place: Place,
  passed: Passed,
  target: string,
): Promise<string | undefined> {
  const { id, request, repo } = passed;
  const message = commitMessage(request);
  const [folder, branch] = [`${WORKTREES}/${request.id}`, branchOf(request.id)];
  if (passed.place === "worktree") {
    collectPapers(repo, place);
    const tree = readTree(repo);
    const isOnBranch = askGit(repo, ["symbolic-ref", "--quiet", "HEAD"]) !== undefined;
    const left = [
      ...leftoversOf(passed, tree, home.root),
      ...openRequests(repo.root).map((other) => `the open request ${other.id}`),
      ...(isOnBranch || isSpent(repo, "HEAD", target, message) ? [] : ["commits on no branch"]),
    ];
    if (left.length > 0)
      return `${id} has landed. ${folder} stays, as only it has ${nameSome(left)}.`;
    await bringHome(passed, home);
    salvage(tree, home.root, request.id);
  } else if (exists(home.root, folder)) return undefined;
  markLanded(home, branch, true);
  deleteWorktree(home, folder);
  const tip = resolveCommit(home, `refs/heads/${branch}`);
  if (!tip) return undefined;
  if (!isSpent(home, tip, target, message))
    return `${id} has landed. The branch ${branch} stays, as the target lacks some of its commits.`;
  if (checkoutOf(home, branch))
    return `${id} has landed. The branch ${branch} stays, as it is checked out.`;
  git(home, ["branch", "--quiet", "-D", "--", branch]);
  return undefined;
}
