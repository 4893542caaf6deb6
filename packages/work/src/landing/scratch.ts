import { join } from "node:path";
import { runSetup } from "@peaks/checks/running";
import {
  deleteWorktree,
  diffCommits,
  fileClassOf,
  git,
  readTree,
  requireWorkTree,
  type Tree,
} from "@peaks/git";
import { borrow } from "@peaks/prove";
import {
  type Context,
  exists,
  layout,
  makeFolder,
  PeaksError,
  readText,
  relativePath,
  remove,
  writeText,
} from "@peaks/runtime-fs";
import { addWorktree, copyConfig, rootOfWorktree } from "../drive/worktree.js";
import { WORKTREES } from "../place.js";

// Where no checkout holds just the code that is to be checked, a landing makes one for the purpose.

const NAME = "_landing";
const [FOLDER, PURPOSE] = [`${WORKTREES}/${NAME}`, `${WORKTREES}/${NAME}.txt`];

export function closeScratch(home: Context): void {
  remove(home.root, PURPOSE);
  if (exists(home.root, WORKTREES)) deleteWorktree(home, FOLDER);
}

/** Installs dependencies, or says why the landing cannot go on. */
export async function install(there: Context): Promise<void> {
  const failure = await runSetup(there, Number.POSITIVE_INFINITY);
  if (failure) throw new PeaksError("SETUP_FAILED", failure);
}

/** It borrows what the lender has installed, unless the lockfiles differ. */
async function furnish(there: Context, lender: Tree): Promise<void> {
  const own = readTree(there);
  const differing = [
    ...diffCommits(there, lender.status.head, own.status.head),
    ...lender.uncommitted(),
    ...own.uncommitted(),
  ].filter(({ path }) => fileClassOf(path) === "lockfile");
  const [theirs, ours] = [lender.read(differing), own.read(differing)];
  if (differing.some(({ path }) => theirs.get(path) !== ours.get(path))) return install(there);
  const top = requireWorkTree(lender.repo);
  const ignored = lender.ignored
    .map((path) => relativePath(top, join(lender.repo.root, path)))
    .filter((path) => !/(^|\/)\.(work|gse)(\/|$)/.test(path));
  borrow(top, requireWorkTree(there), ignored);
}

export interface ScratchPlan {
  /** Names what it is for. One that an earlier call made for the same is used as it is, as its checks may still be running. */
  purpose: string;
  commit: string;
  /** The tree to stage on top of the commit, and what to do with that once it is furnished. */
  tree?: string;
  finish?(there: Context): void;
  lender: Tree;
}

export async function openScratch(home: Context, plan: ScratchPlan): Promise<Context> {
  makeFolder(home.root, WORKTREES);
  if (readText(home.root, PURPOSE) === plan.purpose && exists(home.root, `${FOLDER}/.git`))
    return { ...home, root: rootOfWorktree(home, NAME) };
  remove(home.root, PURPOSE);
  deleteWorktree(home, FOLDER);
  const there = { ...home, root: addWorktree(home, NAME, ["--detach"], plan.commit) };
  if (plan.tree) git(there, ["read-tree", "-m", "-u", plan.commit, plan.tree]);
  // A config that is committed is part of the code that is to be checked.
  if (!exists(there.root, layout.config)) copyConfig(home.root, there.root);
  await furnish(there, plan.lender);
  plan.finish?.(there);
  writeText(home.root, PURPOSE, plan.purpose);
  return there;
}
