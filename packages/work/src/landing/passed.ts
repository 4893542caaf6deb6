import {
  askGit,
  byPath,
  diffCommits,
  endsLike,
  type FileChange,
  fromTop,
  isContained,
  openStore,
  type Repo,
  readCommits,
  readStatus,
  type Version,
  versionsIn,
} from "@peaks/git";
import { baseOf, readSummary, recordedFiles, type Summary } from "@peaks/requests";
import type { Env } from "@peaks/runtime-fs";
import type { Feature } from "../features.js";
import { isOwnWorktree, type Place } from "../place.js";

/** A WD whose request has passed. */
export interface Passed {
  id: string;
  request: Summary;
  /** The checkout that has the request, and its own change as it passed. */
  repo: Repo;
  files: FileChange[];
  /**
   * Where that is: its own `worktree`, the group's checkout `here`, some other `checkout`, only the
   * safety `copy`, or another `clone`.
   */
  place: "worktree" | "here" | "checkout" | "copy" | "clone";
}

export function passedOf(
  env: Env,
  group: Place,
  id: string,
  feature?: Feature,
): Passed | undefined {
  if (!feature?.hasPassed || !feature.request) return undefined;
  const { root } = feature;
  const request = readSummary(root, feature.request, env);
  const places = [
    request.state.closed?.by && "clone",
    request.isCopy && "copy",
    root === group.root && "here",
    isOwnWorktree(group, request.id, root) && "worktree",
  ] as const;
  const place = places.find((each) => each) || "checkout";
  return { id, request, place, repo: { root, env }, files: recordedFiles(request.state) };
}

/** Whether a WD passed away from the group's checkout, and so is COMPLETE only once it has landed. */
export const isApart = (passed: Passed | undefined): boolean => !!passed && passed.place !== "here";

/** The paths that differ from HEAD in a checkout. */
export function dirtyPaths(repo: Repo): Set<string> {
  const toRoot = fromTop(repo);
  return new Set(readStatus(repo).entries.map(({ path }) => toRoot(path)));
}

/** What is asked of the target, again and again. */
export interface TargetFiles {
  commit: string;
  versionOf(path: string): Version;
  /** Whether a commit that was no landing has changed a file since a time, in seconds. */
  isChangedByHand(path: string, since: number): boolean;
}

export function readTargetFiles(
  repo: Repo,
  commit: string,
  landings: readonly string[],
): TargetFiles {
  let known = { since: Number.POSITIVE_INFINITY, times: new Map<string, number>() };
  const timesSince = (since: number): Map<string, number> => {
    const log = ["log", `--since=@${since} +0000`, "--format=%x01%H %ct"];
    const names = ["--name-only", "--no-renames", "--relative", "-z"];
    const records = (askGit(repo, [...log, ...names, commit, "--"]) ?? "")
      .split("\u0001")
      .reverse();
    return new Map(
      records.flatMap((record) => {
        const [head = "", ...paths] = record.split(/\0\n?/);
        const [id = "", time] = head.split(" ");
        return landings.includes(id) ? [] : paths.map((path) => [path, Number(time)] as const);
      }),
    );
  };
  const isChangedByHand = (path: string, since: number): boolean => {
    if (since < known.since) known = { since, times: timesSince(since) };
    return (known.times.get(path) ?? 0) >= since;
  };
  return { commit, versionOf: versionsIn(repo, commit), isChangedByHand };
}

/** Whether the target has a change. `undefined` where the same lines have been changed in another way. */
function holds(
  { repo }: Passed,
  { versionOf }: TargetFiles,
  file: FileChange,
): boolean | undefined {
  const withIt = openStore(repo).replay(file, versionOf(file.path));
  return withIt === undefined ? undefined : withIt === versionOf(file.path);
}

/** Whether the target lacks some of what a WD passed with in the group's own checkout. */
export function isUncommitted(
  passed: Passed,
  target: TargetFiles,
  dirty: ReadonlySet<string>,
): boolean {
  const closedAt = Math.floor(Date.parse(passed.request.state.closed?.at ?? "") / 1000);
  return passed.files.some((file) => {
    // Whoever has committed the file by hand since the close has taken this change along, perhaps edited.
    const isTaken = target.isChangedByHand(file.path, closedAt);
    return (!isTaken || dirty.has(file.path)) && !(holds(passed, target, file) ?? isTaken);
  });
}

/** Whether a WD's worktree has its work committed, and the target has taken in that branch. */
function isBranchMerged({ repo, request, files }: Passed, commit: string): boolean {
  const { head } = readStatus(repo);
  const dirty = dirtyPaths(repo);
  if (!head || files.some(({ path }) => dirty.has(path))) return false;
  const committed = byPath(diffCommits(repo, baseOf(request).commit, head));
  return files.every(({ path }) => committed.has(path)) && isContained(repo, head, commit);
}

/** Whether the code of a WD that passed somewhere else has reached the target: merged, rebased or squashed. */
export function isOnTarget(passed: Passed, target: TargetFiles): boolean {
  const { repo, request, files, place } = passed;
  const missing = files.filter((file) => !holds(passed, target, file));
  if (missing.length === 0) return true;
  const { commit: base } = baseOf(request);
  const since = (base && readCommits(repo, [target.commit, `^${base}`])) || [];
  if (missing.every(endsLike(since.flatMap((commit) => commit.files)))) return true;
  return place === "worktree" && since.length > 0 && isBranchMerged(passed, target.commit);
}
