import {
  commitFiles,
  conflictsOf,
  diffCommits,
  type FileChange,
  fileClassOf,
  isAncestor,
  mergeIn,
  readTree,
  storeVersions,
  type Tip,
  treeWith,
  type Version,
  versionsIn,
} from "@peaks/git";
import { baseOf } from "@peaks/requests";
import { attempt, type Context, layout, PeaksError, readText, writeText } from "@peaks/runtime-fs";
import { nameSome } from "@peaks/text";
import { type Inspection, markOf } from "./as-passed.js";
import type { Passed } from "./passed.js";
import { install, openScratch } from "./scratch.js";

/** One WD on its way to the target. */
export interface Landing extends Passed, Inspection {
  /** The group's checkout. */
  home: Context;
  target: Tip;
  message: string;
  /**
   * For work in the group's own checkout, its files that hold nothing else which is uncommitted. They
   * can be committed as they stand, as `git commit` would.
   */
  plain: FileChange[];
  /** The other WDs that wait to land. */
  behind: string[];
}

/** The checkout whose HEAD is the WD's change on top of the target, or the files in which the two conflict. */
export type Combined = { there: Context } | { conflicts: string[] };

/** Commits a WD's change on its own branch, and merges the target into that. Gives the conflicts, if any, or why git would not begin. */
export function mergeIntoWorktree(landing: Landing): string[] | PeaksError | undefined {
  const { repo, own, target, message } = landing;
  const unfinished = conflictsOf(repo);
  if (unfinished) return unfinished;
  commitFiles(repo, own, message, markOf(landing));
  return isAncestor(repo, target.commit, "HEAD")
    ? undefined
    : attempt(() => mergeIn(repo, target, markOf(landing)));
}

/** Installs again in a worktree to which the target has brought other lockfiles. */
async function refreshInstall(there: Context, { request, target }: Landing): Promise<void> {
  const stamp = `${layout.runtime}/installed-for`;
  const brought = diffCommits(there, baseOf(request).commit, target.commit);
  if (
    !brought.some(({ path }) => fileClassOf(path) === "lockfile") ||
    readText(there.root, stamp) === target.commit
  )
    return;
  await install(there);
  writeText(there.root, stamp, target.commit);
}

/** The tree of a commit with a WD's change made again on it, or the files for which that cannot be done. */
export function replayOn(
  { repo, files }: Passed,
  commit: string,
  plain: readonly FileChange[] = [],
): string | string[] {
  const tree = readTree(repo);
  const versionOf = versionsIn(repo, commit);
  const versions = new Map<string, Version>();
  for (const file of files) {
    const version = plain.includes(file)
      ? file.after
      : tree.store.replay(file, versionOf(file.path));
    if (version !== undefined) versions.set(file.path, version);
  }
  if (versions.size < files.length)
    return files.map(({ path }) => path).filter((path) => !versions.has(path));
  storeVersions(tree, versions);
  return treeWith(repo, commit, versions);
}

async function combineInScratch(landing: Landing): Promise<Combined> {
  const { home, target, message, place, tree: lender } = landing;
  const tree = replayOn(landing, target.commit, landing.plain);
  if (typeof tree === "string") {
    const finish = (there: Context): void => commitFiles(there, [], message, markOf(landing));
    const purpose = `${markOf(landing)} on ${target.commit}`;
    return {
      there: await openScratch(home, { purpose, commit: target.commit, tree, lender, finish }),
    };
  }
  if (place !== "here") return { conflicts: tree };
  const cause = `Its change to ${nameSome(tree)} builds on other work that ${target.branch} lacks. Land or commit that first.`;
  throw new PeaksError("UNCOMMITTED_OVERLAP", cause, { data: { files: tree } });
}

/**
 * Puts a WD's change together with the target, away from the user's checkout. Its own worktree serves,
 * unless that holds more than its change: other files, or commits that the target does not want.
 */
export async function combine(landing: Landing): Promise<Combined> {
  const { home, repo, place, tree, strays, base, target } = landing;
  if (place === "worktree" && tree.unfinished && tree.unfinished !== "merge")
    throw new PeaksError(
      "MERGE_IN_PROGRESS",
      `Its worktree is in the middle of a ${tree.unfinished}. Finish or abort that first.`,
    );
  const isAlone = strays.length === 0 && !!base && isAncestor(repo, base, target.commit);
  if (place !== "worktree" || !(isAlone || tree.unfinished)) return combineInScratch(landing);
  const conflicts = mergeIntoWorktree(landing);
  if (conflicts instanceof PeaksError) return combineInScratch(landing);
  if (conflicts) return { conflicts };
  const there = { ...home, root: repo.root };
  await refreshInstall(there, landing);
  return { there };
}
