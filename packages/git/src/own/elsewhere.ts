import { commonGitFolder, exists } from "@peaks/runtime-fs";
import { readCommits } from "../code/commits.js";
import { isOwnable } from "../code/exclusions.js";
import { byPath, compose, endsLike, type FileChange } from "../code/file-change.js";
import type { Tree } from "../code/tree.js";
import { askGit, requireWorkTree } from "../run.js";
import type { Base } from "./base.js";
import { ownCommits } from "./own-commits.js";
import type { Trail } from "./trail.js";

/** Where a request's work is, when it is not in the working tree. */
export type Elsewhere = { branch: string } | { stash: string };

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

/** Another local branch with commits of the request whose work is not here. */
function findBranch({
  tree,
  base,
  recorded,
  current,
  followed,
  trailOf,
  since,
}: Search): Elsewhere | undefined {
  const { repo, status, store } = tree;
  const trail = trailOf();
  if (!trail.switched || !status.head) return undefined;
  const recent = base.commit ? `^${base.commit}` : `--since=${Math.floor(since / 1000)}`;
  const others =
    readCommits(repo, ["--ignore-missing", "--branches", `^${status.head}`, recent]) ?? [];
  const own = ownCommits(others, { base, trail, recorded });
  // What this line of work has amended or rebased away is not missing from it.
  const away = others.filter(({ id }) => own.has(id) && !trail.line.has(id));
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
  const branches = [...new Set(away.map(({ source }) => source).reverse())];
  const branch = branches.find((name) => {
    const work = compose(
      away.filter(({ source }) => source === name).flatMap(({ files }) => files),
    );
    const onDisk = tree.read(work);
    return work.some(
      (file) => onDisk.get(file.path) !== file.after && !wasHere(file) && !isRedone(file),
    );
  });
  return branch === undefined ? undefined : { branch: branch.replace(/^refs\/heads\//, "") };
}

/** The newest stash, made since the request began, that holds files which have left its change. */
function findStash({ tree, recorded, current, since }: Search): Elsewhere | undefined {
  const { repo } = tree;
  const here = byPath(current);
  const gone = recorded.filter(({ path }) => !here.has(path));
  if (gone.length === 0 && current.length > 0) return undefined;
  if (!exists(commonGitFolder(requireWorkTree(repo)) ?? repo.root, "logs/refs/stash"))
    return undefined;
  const stashes = askGit(repo, ["stash", "list", "--format=%ct %gd %gs"])?.split("\n") ?? [];
  const wanted = byPath(gone);
  const found = stashes
    .map((line) => line.split(" "))
    .find(([time, name = "", ...words]) => {
      if (Number(time) < Math.floor(since / 1000)) return false;
      const show = [
        "stash",
        "show",
        "--include-untracked",
        "--name-only",
        "--no-renames",
        "--relative",
        "-z",
        name,
      ];
      const paths =
        askGit(repo, show)
          ?.split("\0")
          .filter((path) => path && isOwnable(path)) ?? [];
      // Worktrees share their stashes, and git's message says on which branch each was made.
      if (recorded.length === 0)
        return paths.length > 0 && words.includes(`${tree.status.branch}:`);
      return paths.some((path) => wanted.has(path));
    });
  return found?.[1] ? { stash: found[1] } : undefined;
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
