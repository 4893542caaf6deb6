import type { Unfinished } from "@peaks/checks";
import { isForProof, liesAmongSource, planChecks } from "@peaks/checks";
import { type Change, typeFit } from "@peaks/gates";
import type { RequestType } from "@peaks/gates/documents";
import type { FileChange, Repo, Tree } from "@peaks/git";
import {
  askGit,
  changeSince,
  classifier,
  defaultBranchRefs,
  listWorktrees,
  readTree,
  requireCommit,
  resolveCommit,
  statusOf,
} from "@peaks/git";
import { type Context, exists, layout, PeaksError, readConfig } from "@peaks/runtime-fs";
import { action } from "@peaks/text";
import { type Proved, proveChange } from "./prove-change.js";
import { privateFolder } from "./scratch/place.js";

export interface BranchOptions {
  /** The ref to compare with. By default, where this branch left the default branch, or else HEAD. */
  base?: string;
  /** By default `feature` if source has changed, and otherwise the lightest that fits. */
  type?: RequestType;
  wait?: number;
  /** Runs every project's checks, whatever has changed. */
  everything?: boolean;
  /** Says what the caller knows of a change: its type, and tests to compare besides those that it touches. */
  recognize?(change: readonly FileChange[]): { type: RequestType; names: string[] } | undefined;
}

export interface BranchProof extends Proved {
  base: string | null;
  type: RequestType;
  change: (FileChange & Change)[];
  /** The folder that the logs' paths start from. */
  home: string;
}

/** CI checks out a single commit by default, in which no base can be found. */
function refuseShallow(repo: Repo, ref: string): void {
  if (askGit(repo, ["rev-parse", "--is-shallow-repository"]) !== "true") return;
  const remote = askGit(repo, ["remote"])?.split("\n")[0] || "origin";
  const fetch = action(
    "git fetch",
    "--unshallow",
    remote,
    `+refs/heads/*:refs/remotes/${remote}/*`,
  );
  throw new PeaksError(
    "SHALLOW_CLONE",
    `This clone is shallow, and lacks the commit at which it parts from ${ref}. Fetch it with \`${fetch}\`, or give actions/checkout \`fetch-depth: 0\`.`,
    { nextActions: [fetch] },
  );
}

/** A fresh clone has a pull request's target only as a remote branch. */
function unknownBase(repo: Repo, ref: string): string {
  const remote = resolveCommit(repo, `refs/remotes/origin/${ref}`);
  if (!remote) refuseShallow(repo, ref);
  return remote ?? requireCommit(repo, ref);
}

/** Where HEAD's history parts from a ref's, or from the default branch's. Work that came later there is no part of this change. */
function baseOf(repo: Repo, { status: { head, branch } }: Tree, ref?: string): string | null {
  const named =
    ref === undefined ? undefined : (resolveCommit(repo, ref) ?? unknownBase(repo, ref));
  const defaults = named ? [named] : defaultBranchRefs(repo, listWorktrees(repo));
  if (!head || defaults.length === 0 || defaults.includes(`refs/heads/${branch}`))
    return named ?? head;
  const fork = askGit(repo, ["merge-base", head, ...defaults]);
  if (fork) return fork;
  refuseShallow(repo, ref ?? defaults[0]?.replace(/^refs\/\w+\//, "") ?? "");
  if (named) return named;
  const message = `This branch shares no commit with ${defaults[0]}. Name the base with --base.`;
  throw new PeaksError("INVALID_REF", message);
}

/** Proves what differs from a base, committed or not. It writes nothing into a project that has no workspace. */
export async function proveBranch(
  outer: Context,
  options: BranchOptions = {},
): Promise<BranchProof | Unfinished> {
  const { root } = outer;
  const home = exists(root, layout.runtime) ? root : privateFolder(root);
  const ctx = { ...outer, home };
  const [tree, config] = [readTree(ctx), readConfig(root)];
  const base = baseOf(ctx, tree, options.base);
  const classOf = await classifier(config.fileClasses);
  const change = changeSince(tree, base).map((file) => ({
    ...file,
    status: statusOf(file),
    class: classOf(file.path),
  }));
  const { suggestedTypes } = typeFit("feature", change);
  const lightest = (["docs", "chore", "feature"] as const).find((each) =>
    suggestedTypes.includes(each),
  );
  const known = options.recognize?.(change);
  const type = options.type ?? known?.type ?? lightest ?? "feature";
  const plan = await planChecks(ctx, tree, {
    config,
    change,
    changed: options.everything ? undefined : change,
  });
  const isDue =
    type !== "docs" ||
    change.some((file) => file.class !== "docs" || liesAmongSource(plan.files, file.path));
  const proved = await proveChange(ctx, {
    tree,
    plan,
    change,
    config,
    due: isDue ? plan.checks.filter(isForProof) : [],
    isFix: type === "bugfix",
    owner: "prove",
    logs: `${layout.runtime}/logs/`,
    wait: options.wait,
    names: known?.names,
  });
  return "unfinished" in proved ? proved : { ...proved, base, type, change, home };
}
