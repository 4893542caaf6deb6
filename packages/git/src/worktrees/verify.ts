import { posix, resolve } from "node:path";
import { findWorkTree } from "@peaks/runtime-fs";
import { count } from "@peaks/text";
import { git, type Repo, resolveCommit } from "../run.js";
import { type GitStatus, readStatus } from "../status.js";
import { defaultBranchRefs, isAncestor, isContained, isOnLine } from "./history.js";
import { isDirty, listWorktrees, type Worktree } from "./list.js";
import type { SavedWorktree } from "./record.js";
import { hasLanded } from "./retire.js";

export type Verdict = "OK" | "CHANGED" | "MISSING" | "DELIVERED" | "LOST";

export interface WorktreeVerdict {
  path: string;
  /** The branch at the checkpoint. */
  branch: string | null;
  verdict: Verdict;
  dirty: boolean;
  newCommits: number;
  /** Whether `recoverWorktrees` can bring it back. */
  recoverable: boolean;
  /** What a person needs to know beyond the verdict. */
  detail?: string;
}

type Finding = Pick<WorktreeVerdict, "verdict"> & Partial<WorktreeVerdict>;

export function needsRecovery({ verdict }: WorktreeVerdict): boolean {
  return verdict === "MISSING" || verdict === "LOST";
}

function compareCommits(repo: Repo, saved: SavedWorktree, head: string | null): Finding {
  const { commit } = saved;
  if (commit === undefined) return { verdict: "OK", detail: "no commit recorded to compare with" };
  if (commit === head || (commit && head?.startsWith(commit))) return { verdict: "OK" };
  const then = commit && resolveCommit(repo, commit);
  if (then === head) return { verdict: "OK" };
  if (then === undefined || !head) return { verdict: "CHANGED", detail: "history rewritten" };
  const sides = git(repo, [
    "rev-list",
    "--count",
    "--left-right",
    then ? `${then}...${head}` : head,
  ]);
  const [dropped = 0, newCommits = 0] = sides.split("\t").map(Number);
  const news = [
    newCommits > 0 && count(newCommits, "new commit"),
    dropped > 0 && "history differs",
  ];
  return { verdict: "CHANGED", newCommits, detail: news.filter(Boolean).join(", ") };
}

function verifyPresent(repo: Repo, saved: SavedWorktree, status: GitStatus): Finding {
  const finding = compareCommits(repo, saved, status.head);
  const switched = status.branch !== saved.branch && (saved.branch || saved.commit);
  const other = switched && `switched to ${status.branch ?? "a detached HEAD"}`;
  const detail = [finding.detail, other].filter(Boolean).join(", ");
  return { ...finding, dirty: isDirty(repo, saved.path, status), ...(detail && { detail }) };
}

/** The last known commit of a deleted branch: its backup tag, else the one that was recorded. */
export function lastTrace(
  repo: Repo,
  saved: SavedWorktree,
): { commit: string; tag?: string } | undefined {
  const recorded = saved.commit ? resolveCommit(repo, saved.commit) : undefined;
  const names = [saved.branch?.split("/").slice(1).join("-"), posix.basename(saved.path)];
  for (const name of new Set(names.filter(Boolean))) {
    const tag = `gse-backup/${name}-deleted`;
    const commit = resolveCommit(repo, `refs/tags/${tag}`);
    // A tag that the recorded commit builds on is left from an earlier use of the name.
    const outdated =
      commit && recorded && commit !== recorded && isAncestor(repo, commit, recorded);
    if (commit && !outdated) return { commit, tag };
  }
  return recorded === undefined ? undefined : { commit: recorded };
}

function verifyAbsent(repo: Repo, saved: SavedWorktree, worktrees: readonly Worktree[]): Finding {
  if (saved.branch && resolveCommit(repo, `refs/heads/${saved.branch}`)) {
    const holder = worktrees.find(({ branch, present }) => present && branch === saved.branch);
    return holder
      ? { verdict: "MISSING", detail: `its branch is checked out in ${holder.path}` }
      : { verdict: "MISSING", recoverable: true, detail: "its branch is still there" };
  }
  if (saved.delivered || hasLanded(repo, saved.branch)) return { verdict: "DELIVERED" };
  const trace = lastTrace(repo, saved);
  if (!trace) return { verdict: "LOST", detail: "no branch, backup tag or commit is left" };
  const { commit, tag } = trace;
  const hadWork = (ref: string): boolean => saved.ownCommits ?? !isOnLine(repo, commit, ref);
  const delivered = defaultBranchRefs(repo, worktrees).some(
    (ref) => (tag || (saved.clean && hadWork(ref))) && isContained(repo, commit, ref),
  );
  if (delivered) return { verdict: "DELIVERED" };
  const source = tag ? "its backup tag" : `commit ${commit.slice(0, 7)}`;
  return { verdict: "LOST", recoverable: true, detail: `recoverable from ${source}` };
}

/**
 * What became of each saved checkout. It writes nothing. Given the root's `status`, it starts git
 * only for other checkouts or a HEAD that moved.
 */
export function verifyWorktrees(
  repo: Repo,
  saved: readonly SavedWorktree[],
  status?: GitStatus,
): WorktreeVerdict[] {
  const worktrees = saved.some(({ path }) => path !== ".") ? listWorktrees(repo) : [];
  const find = (one: SavedWorktree): Finding => {
    if (!findWorkTree(repo.root)) return { verdict: "LOST", detail: "no git repository is here" };
    if (one.path === ".") return verifyPresent(repo, one, status ?? readStatus(repo));
    return worktrees.some(({ path, present }) => present && path === one.path)
      ? verifyPresent(repo, one, readStatus(repo, one.path))
      : verifyAbsent(repo, one, worktrees);
  };
  // A checkpoint that was put back from another checkout's safety copy names this one from outside.
  const isThisOne = ({ path }: SavedWorktree): boolean =>
    path !== "." && resolve(repo.root, path) === repo.root;
  return saved
    .filter((one) => !isThisOne(one))
    .map((one) => {
      const { verdict, dirty = false, newCommits = 0, recoverable = false, detail } = find(one);
      const { path, branch } = one;
      return { path, branch, verdict, dirty, newCommits, recoverable, ...(detail && { detail }) };
    });
}
