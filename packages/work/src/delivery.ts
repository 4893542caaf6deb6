import { join, sep } from "node:path";
import { askGit, isContained } from "@peaks/git";
import type { Context, Report } from "@peaks/runtime-fs";
import { exists, findWorkTree } from "@peaks/runtime-fs";
import { commandLine } from "@peaks/text";
import type { Feature, Features } from "./features.js";
import { findFeatures } from "./features.js";
import { featureSlug, parseFeatureSlug } from "./format/ids.js";
import type { Place } from "./place.js";
import { requireGroup, WORKTREES } from "./place.js";
import type { Group } from "./read.js";
import { readGroup } from "./read.js";
import type { Wd } from "./readiness.js";
import { commitCommand, uncommittedFiles } from "./uncommitted.js";

/** What keeps a finished WD's code out of the last commit of its group's checkout. */
export interface Delivery {
  id: string;
  /** Each is a command for the user to run. peaks runs neither. */
  commit?: string;
  merge?: string;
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

export function deliveryCommands(deliveries: readonly Delivery[]): string[] {
  return [
    ...new Set(deliveries.flatMap(({ commit, merge }) => [commit ?? [], merge ?? []].flat())),
  ];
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
  let branches: string[] | undefined;
  const unmergedBranches = (): string[] => {
    const list = ["for-each-ref", "--no-merged=HEAD", "--format=%(refname:lstrip=2)"];
    branches ??= exists(root, WORKTREES)
      ? (askGit(repo, [...list, `refs/heads/${BRANCH_PREFIX}`])?.split("\n") ?? [])
      : [];
    return branches;
  };
  const examine = (
    slug: string,
    id: string,
    feature: Feature | undefined,
  ): Delivery | undefined => {
    const [name, isOwn] = [featureSlug(slug, id), slug === group.slug];
    const branch = branchOf(name);
    const hasWorktree = feature !== undefined && isOwnWorktree(group, name, feature.root);
    const inReach = feature && (hasWorktree || feature.root === root) && findWorkTree(root);
    const files = inReach ? uncommittedFiles(repo, feature, !hasWorktree) : [];
    const message = isOwn ? `${byId.get(id)?.title} (${name})` : name;
    const commit =
      feature && files.length > 0 ? commitCommand(feature.root, files, message) : undefined;
    const unmerged =
      (commit && hasWorktree) ||
      (unmergedBranches().includes(branch) && !isContained(repo, `refs/heads/${branch}`, "HEAD"));
    const merge = unmerged
      ? commandLine("git", "-C", root, "merge", "--no-edit", branch)
      : undefined;
    return commit || merge ? { id: isOwn ? id : name, commit, merge } : undefined;
  };
  const pending = (id: string): Delivery | undefined => {
    if (!known.has(id)) known.set(id, examine(group.slug, id, features.get(id)));
    return known.get(id);
  };
  let external: Delivery[] | undefined;
  const ofOtherGroups = (): Delivery[] => {
    external ??= group.externalDeps.flatMap(({ ref: slug }) => {
      const theirs = findFeatures({ root, slug });
      const branched = unmergedBranches()
        .map((branch) => parseFeatureSlug(branch.slice(BRANCH_PREFIX.length)))
        .flatMap((named) => (named?.group === slug ? named.id : []));
      const ids = new Set([...theirs.ids, ...branched]);
      return [...ids].flatMap((id) => examine(slug, id, theirs.get(id)) ?? []);
    });
    return external;
  };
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
  const unmerged = new Set(
    group.wds.flatMap((wd) =>
      wd.status === "COMPLETE" ? (pending(wd.id) ?? []) : awaitedBy(wd, "worktree"),
    ),
  );
  return { data: { unmerged: [...unmerged] }, nextActions: deliveryCommands([...unmerged]) };
}
