import { askGit, diffCommits, isAncestor, isExcluded, type Repo, resolveCommit } from "@peaks/git";
import {
  type Context,
  FORMAT_VERSION,
  findWorkTree,
  orAbsent,
  readJson,
  writeJson,
} from "@peaks/runtime-fs";
import * as v from "valibot";
import { ensureFile, type Place } from "../place.js";

/** The branch that a group's work lands on. */
export interface Target {
  /** `null` on a detached HEAD. */
  branch: string | null;
  commit: string;
  /** Whether it is another branch than the group's checkout has out. */
  isAside: boolean;
}

const Record = v.object({
  /** The branch that `--into` last named. */
  into: v.optional(v.string()),
  /** The commits that landings have made. */
  landings: v.optional(v.array(v.string())),
  /** The last commit on which the checks are known to have passed. */
  checked: v.optional(v.pipe(v.string(), v.regex(/^[\da-f]+$/))),
  /** The checks that failed there, though only as they had before. */
  excused: v.optional(v.array(v.string())),
});
type Record = v.InferOutput<typeof Record>;

const recordPath = ({ dir }: Place): string => `${dir}/.jobs/target.json`;

export const readTargetRecord = (place: Place): Record =>
  readJson(place.root, recordPath(place), Record) ?? {};

/** The caller holds the landing's lock. */
export function recordTarget(place: Place, change: Record): void {
  ensureFile(place.root, `${place.dir}/.jobs/.gitignore`, "*\n");
  const record = { version: FORMAT_VERSION, ...readTargetRecord(place), ...change };
  writeJson(place.root, recordPath(place), record);
}

/** `into`, else the one last named while it has work that the checkout lacks, else the checkout's own. Absent with no commit. */
export function targetOf({ env }: Context, place: Place, into?: string): Target | undefined {
  const repo = { root: place.root, env };
  const head = findWorkTree(repo.root) && resolveCommit(repo, "HEAD");
  if (!head) return undefined;
  const current =
    askGit(repo, ["symbolic-ref", "--quiet", "HEAD"])?.replace("refs/heads/", "") ?? null;
  const branch = into ?? readTargetRecord(place).into;
  const commit = branch && branch !== current && resolveCommit(repo, `refs/heads/${branch}`);
  return branch && commit && (into || !isAncestor(repo, commit, head))
    ? { branch, commit, isAside: true }
    : { branch: current, commit: head, isAside: false };
}

/** Whether the checks have shown no new failure on the code that a commit has. */
export function isChecked(repo: Repo, place: Place, commit: string): boolean {
  const { checked } = readTargetRecord(place);
  const since = checked && orAbsent(() => diffCommits(repo, checked, commit));
  return !!since && since.every(({ path }) => isExcluded(path, true));
}
