import { join, sep } from "node:path";
import { askGit, isContained, readStatus } from "@peaks/git";
import { readSummary, recordedFiles } from "@peaks/requests";
import type { Context, Env, Report } from "@peaks/runtime-fs";
import { exists, findWorkTree, relativePath } from "@peaks/runtime-fs";
import { Action, action, distinctActions, once } from "@peaks/text";
import { type Feature, type Features, findFeatures } from "./features.js";
import { featureSlug, parseFeatureSlug } from "./format/terms.js";
import type { Group, Wd } from "./group.js";
import { type Place, requireGroup, WORKTREES } from "./place.js";
import { readGroup } from "./read.js";

/** What is left to do before a finished WD's code is committed in its group's checkout. */
export interface Delivery {
  id: string;
  /** Each is a command for the user to run. peaks runs neither. */
  commit?: Action;
  merge?: Action;
}

const BRANCH_PREFIX = "work/";

/** The branch of a WD's own worktree. */
export function branchOf(slug: string): string {
  return BRANCH_PREFIX + slug.replace(/\.(?=\.)/g, "_");
}

/** Whether a checkout is the worktree of the WD with this feature slug. */
export function isOwnWorktree({ root }: Place, slug: string, checkout: string): boolean {
  return `${checkout}${sep}`.startsWith(join(root, WORKTREES, slug, sep));
}

export function deliveryCommands(deliveries: readonly Delivery[]): Action[] {
  const commands = deliveries.flatMap(({ commit, merge }) => [commit, merge]);
  return distinctActions(commands.filter((command) => command !== undefined));
}

const MAX_NAMED_FILES = 40;

/** The files of a closed request that are still uncommitted. */
function uncommittedFiles(env: Env, { root, request }: Feature, shared: boolean): string[] {
  const state = request && readSummary(root, request, env).state;
  if (!state?.closed) return [];
  const there = { env, root };
  const top = findWorkTree(root) ?? root;
  const { entries } = readStatus(there);
  const dirty = new Set(entries.map(({ path }) => relativePath(root, `${top}/${path}`)));
  const files = recordedFiles(state)
    .map(({ path }) => path)
    .filter((file) => dirty.has(file));
  if (!shared || files.length === 0) return files;
  // In a shared tree, a file that was committed since the close is dirty from other work.
  const log = ["log", `--since=${state.closed.at}`, "--format=", "--name-only", "--relative", "-z"];
  const committed = new Set(askGit(there, log)?.split("\0"));
  return files.filter((file) => !committed.has(file));
}

/** The command that commits these files, and nothing else that happens to be staged. */
function commitCommand(root: string, files: readonly string[], message: string): Action {
  const everything = [".", ":!.peaks", ":!.work"];
  const literal = (file: string): string => (/^:|[*?[]/.test(file) ? `:(literal)${file}` : file);
  const paths = files.length > MAX_NAMED_FILES ? everything : files.map(literal);
  // A deletion that is staged already has no file left for `git add` to match.
  const present =
    paths === everything ? paths : files.filter((file) => exists(root, file)).map(literal);
  const add = present.length > 0 ? action("git", "-C", root, "add", "--", ...present) : undefined;
  return new Action("git", ["-C", root, "commit", "-m", message, "--", ...paths], add);
}

export interface MergeWatch {
  /** What is left to do for a finished WD's code, if anything. */
  pending(id: string): Delivery | undefined;
  /**
   * The finished work that a WD builds on and would not find. A new worktree holds only what is
   * committed; `here`, in the group's checkout, uncommitted files will do.
   */
  awaitedBy(wd: Wd, where: "here" | "worktree"): Delivery[];
}

/** Answers from git, which it asks only about WDs that have a request or a branch. */
export function watchMerges(
  ctx: Context,
  group: Group,
  features: Features = findFeatures(group),
): MergeWatch {
  const { root } = group;
  const repo = { root, env: ctx.env };
  const byId = new Map(group.wds.map((wd) => [wd.id, wd]));
  const known = new Map<string, Delivery | undefined>();
  const unmergedBranches = once((): string[] => {
    if (!exists(root, WORKTREES)) return [];
    const list = ["for-each-ref", "--no-merged=HEAD", "--format=%(refname:lstrip=2)"];
    return askGit(repo, [...list, `refs/heads/${BRANCH_PREFIX}`])?.split("\n") ?? [];
  });
  const examine = (slug: string, id: string, feature?: Feature): Delivery | undefined => {
    const [name, isOwn] = [featureSlug(slug, id), slug === group.slug];
    const branch = branchOf(name);
    const hasWorktree = feature !== undefined && isOwnWorktree(group, name, feature.root);
    const inReach = feature && (hasWorktree || feature.root === root) && findWorkTree(root);
    const files = inReach ? uncommittedFiles(ctx.env, feature, !hasWorktree) : [];
    const message = isOwn ? `${byId.get(id)?.title} (${name})` : name;
    const commit =
      feature && files.length > 0 ? commitCommand(feature.root, files, message) : undefined;
    const unmerged =
      (commit && hasWorktree) ||
      (unmergedBranches().includes(branch) && !isContained(repo, `refs/heads/${branch}`, "HEAD"));
    if (!commit && !unmerged) return undefined;
    const merge = action("git", "-C", root, "merge", "--no-edit", branch);
    return { id: isOwn ? id : name, commit, merge: unmerged ? merge : undefined };
  };
  const pending = (id: string): Delivery | undefined => {
    if (!known.has(id)) known.set(id, examine(group.slug, id, features.get(id)));
    return known.get(id);
  };
  const ofOtherGroups = once(() =>
    group.externalDeps.flatMap(({ ref: slug }) => {
      const theirs = findFeatures({ root, slug });
      const branched = unmergedBranches()
        .map((branch) => parseFeatureSlug(branch.slice(BRANCH_PREFIX.length)))
        .flatMap((named) => (named?.group === slug ? named.id : []));
      const ids = new Set([...theirs.ids, ...branched]);
      return [...ids].flatMap((id) => examine(slug, id, theirs.get(id)) ?? []);
    }),
  );
  const awaitedBy: MergeWatch["awaitedBy"] = (wd, where) => {
    const ancestors = new Set(wd.needs);
    for (const id of ancestors) for (const need of byId.get(id)?.needs ?? []) ancestors.add(need);
    const finished = [...ancestors].filter((id) => byId.get(id)?.status === "COMPLETE");
    const all = [...finished.reverse().flatMap((id) => pending(id) ?? []), ...ofOtherGroups()];
    return all.filter(({ merge }) => merge || where === "worktree");
  };
  return { pending, awaitedBy };
}

/** The finished WDs whose code is not yet committed and merged, with the commands for that. */
export async function listUnmerged(
  ctx: Context,
  slug: string,
): Promise<Report<{ unmerged: Delivery[] }>> {
  const group = await readGroup(requireGroup(ctx.root, slug));
  const { pending, awaitedBy } = watchMerges(ctx, group);
  const found = group.wds.flatMap((wd) =>
    wd.status === "COMPLETE" ? (pending(wd.id) ?? []) : awaitedBy(wd, "worktree"),
  );
  return { data: { unmerged: [...new Set(found)] }, nextActions: deliveryCommands(found) };
}
