import { commonGitFolder } from "@peaks/runtime-fs";
import { once } from "@peaks/text";
import type { Commit } from "../code/commits.js";
import { readCommits, stashedChanges } from "../code/commits.js";
import { byPath, compose, endsLike, type FileChange } from "../code/file-change.js";
import type { Tree } from "../code/tree.js";
import { presenceIn } from "../code/tree.js";
import { statOf } from "../file-names.js";
import { askGit, type Repo, requireWorkTree } from "../run.js";
import type { Base } from "./base.js";
import { without } from "./follow.js";
import { ownCommits } from "./own-commits.js";
import type { Trail } from "./trail.js";

/** Where a request's work is, when it is not in the working tree. */
export type Elsewhere = { branch: string } | { commit: string } | { stash: string };

export interface Search {
  tree: Tree;
  /** The base as it was recorded, and the request's change then. */
  base: Base;
  recorded: readonly FileChange[];
  /** Its change as the working tree has it, and the commits here that made that. */
  current: readonly FileChange[];
  followed: Base;
  trailOf(): Trail;
  /** When its changes began to count, in milliseconds. */
  since: number;
}

/** Whether there are changes, and the working tree certainly has none of them. */
function isAbsent(tree: Tree, changes: readonly FileChange[]): boolean {
  const isPresent = presenceIn(tree, changes);
  return changes.length > 0 && changes.every((change) => isPresent(change) === false);
}

/** Another local branch, or a detached HEAD that was left, with commits of the request whose work is not here. */
function findBranch(search: Search): Elsewhere | undefined {
  const { tree, base, recorded, current, followed, since } = search;
  const { repo, status, store } = tree;
  const trail = search.trailOf();
  if (!(trail.switched || trail.reset) || !status.head) return undefined;
  const recent = base.commit ? `^${base.commit}` : `--since=${Math.floor(since / 1000)}`;
  const detached = !base.branch && base.head ? [base.head] : [];
  const tips = ["--ignore-missing", "--branches", ...detached];
  const others = readCommits(repo, [...tips, `^${status.head}`, recent]) ?? [];
  const own = ownCommits(others, { base, trail, recorded });
  const away = others.filter(({ id }) => own.has(id));
  if (away.length === 0) return undefined;
  const ownHere =
    followed.commits.length > 0
      ? readCommits(repo, ["--no-walk", ...followed.commits.map(({ id }) => id)])
      : [];
  const [wasHere, here] = [
    endsLike((ownHere ?? []).flatMap(({ files }) => files)),
    byPath(current),
  ];
  const isRedone = (file: FileChange): boolean => {
    const change = here.get(file.path);
    return change !== undefined && store.replay(file, change.before) === change.after;
  };
  const hasMissingWork = (name: string): boolean => {
    const commits = away.filter(({ source }) => source === name);
    const workOf = (list: Commit[]): FileChange[] => compose(list.flatMap(({ files }) => files));
    const apart = workOf(commits.filter(({ id }) => trail.switched && !trail.line.has(id)));
    const onDisk = tree.read(apart);
    if (
      apart.some(
        (file) => onDisk.get(file.path) !== file.after && !wasHere(file) && !isRedone(file),
      )
    )
      return true;
    // What this line of work has amended or reset away is missing only if nothing of it is left here.
    return trail.reset && followed.commits.length === 0 && isAbsent(tree, workOf(commits));
  };
  const source = [...new Set(away.map(({ source }) => source).reverse())].find(hasMissingWork);
  if (source === undefined) return undefined;
  return source === base.head
    ? { commit: source }
    : { branch: source.replace(/^refs\/heads\//, "") };
}

interface Stash {
  name: string;
  /** In seconds. */
  time: number;
  /** Worktrees share their stashes, so each has its branch. */
  isOn(branch: string | null): boolean;
  files(): FileChange[];
}

const listed = new WeakMap<Tree, Stash[]>();

function listStashes(repo: Repo): Stash[] {
  const lines = askGit(repo, ["stash", "list", "--format=%ct %gd %gs"])?.split("\n") ?? [];
  return lines
    .map((line) => line.split(" "))
    .map(([time, name = "", ...words]) => ({
      name,
      time: Number(time),
      isOn: (branch) => words.includes(`${branch}:`),
      files: once(() => stashedChanges(repo, name)),
    }));
}

/** The stashes that were made since a time, newest first. Git is asked once for each look at the tree. */
function stashesSince(tree: Tree, since: number): Stash[] {
  const { repo } = tree;
  const log = statOf(commonGitFolder(requireWorkTree(repo)) ?? repo.root, "logs/refs/stash");
  if (!log || log.mtimeMs < since - 1000) return [];
  const all = listed.get(tree) ?? listStashes(repo);
  listed.set(tree, all);
  return all.filter(({ time }) => time >= Math.floor(since / 1000));
}

/** The newest stash made on this branch since a time, with its files, if the working tree has none of it. */
export function unappliedStash(
  tree: Tree,
  since: number,
): { name: string; paths: string[] } | undefined {
  const stash = stashesSince(tree, since).find(({ isOn }) => isOn(tree.status.branch));
  if (!stash || !isAbsent(tree, stash.files())) return undefined;
  return { name: stash.name, paths: stash.files().map(({ path }) => path) };
}

/** The newest stash, made since the request began, that holds work which has left its change. */
function findStash({ tree, base, recorded, current, since }: Search): Elsewhere | undefined {
  const { status, store } = tree;
  const hasLeftItsBranch = status.branch !== base.branch;
  if (recorded.length === 0 && current.length > 0 && !hasLeftItsBranch) return undefined;
  const [wanted, here] = [byPath(recorded), byPath(current)];
  const hasLeft = ({ path }: FileChange): boolean => {
    const work = wanted.get(path);
    return work !== undefined && (!here.has(path) || isAbsent(tree, [work]));
  };
  const branches = current.length > 0 ? [base.branch] : [base.branch, status.branch];
  const found = stashesSince(tree, since).find(({ files, isOn }) =>
    recorded.length > 0
      ? files().some(hasLeft)
      : branches.some(isOn) && isAbsent(tree, without(store, files(), base.inherited)),
  );
  return found && { stash: found.name };
}

/** Looks for a request's work on other branches and in the stash, if some of it is missing here. */
export function findElsewhere(search: Search): Elsewhere | undefined {
  const { base, followed, recorded, current } = search;
  const isAsRecorded =
    followed === base && recorded.length > 0 && recorded.every(endsLike(current));
  if (isAsRecorded) return undefined;
  const mayHaveSwitched = followed !== base || recorded.length > 0;
  return (mayHaveSwitched ? findBranch(search) : undefined) ?? findStash(search);
}
