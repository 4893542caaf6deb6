import { posix } from "node:path";
import type { Context } from "@peaks/runtime-fs";
import { type Action, distinctActions, memoize, once } from "@peaks/text";
import { type Features, findFeatures } from "../features.js";
import { idsOf, parseFeatureSlug } from "../format/terms.js";
import { type Group, having, type Wd } from "../group.js";
import { type Place, placeOf, workCommand } from "../place.js";
import { readGroup } from "../read.js";
import {
  dirtyPaths,
  isOnTarget,
  isUncommitted,
  type Passed,
  passedOf,
  readTargetFiles,
} from "./passed.js";
import { readTargetRecord, type Target, targetOf } from "./target.js";

/** How a group's finished work stands to its target. Git is asked only about WDs that have passed. */
export interface Watch {
  group: Group;
  /** A WD that has passed, whether it has landed or not. */
  passed(id: string): Passed | undefined;
  target(): Target | undefined;
  /** A WD that has passed, and whose code is not on the target. */
  waiting(id: string): Passed | undefined;
  allWaiting(): Passed[];
  /** What this clone's own work on a WD has left uncommitted in the group's checkout: its status, and its code. */
  uncommitted(wd: Wd): string[];
  /** Whether a WD has passed apart from the group's checkout, and its code is on the target. */
  hasArrived(id: string): boolean;
  /**
   * The work that a WD builds on and would not find. A new worktree holds only what has landed;
   * `here`, in the group's checkout, uncommitted files will do.
   */
  awaitedBy(wd: Wd, where: "here" | "worktree"): Passed[];
}

export function watchLanding(
  ctx: Context,
  group: Group,
  features: Features = findFeatures(group),
  into?: string,
): Watch {
  const repo = { root: group.root, env: ctx.env };
  const byId = new Map(group.wds.map((wd) => [wd.id, wd]));
  const target = once(() => targetOf(ctx, group, into));
  const dirty = once(() => dirtyPaths(repo));
  const targetFiles = once(() => {
    const commit = target()?.commit;
    return commit && readTargetFiles(repo, commit, readTargetRecord(group).landings ?? []);
  });
  const isWaiting = (passed: Passed): boolean => {
    const { landed } = passed.request.state;
    // A landing on another branch has reached this one if it brought the WD's COMPLETE file along.
    const isLandedHere =
      landed &&
      !landed.by &&
      ((byId.get(passed.id)?.stage ?? "COMPLETE") === "COMPLETE" ||
        landed.branch === target()?.branch);
    const files = !isLandedHere && targetFiles();
    if (!files) return false;
    return passed.place === "here"
      ? isUncommitted(passed, files, dirty())
      : !isOnTarget(passed, files);
  };

  const passed = memoize((id: string) => passedOf(ctx.env, group, id, features.get(id)));
  const waiting = memoize((id: string) => {
    const found = passed(id);
    // With its files gone from this machine, a WD that is stored as COMPLETE has nothing left to land.
    const isGone = byId.get(id)?.stage === "COMPLETE" && /^(copy|clone)$/.test(found?.place ?? "");
    return found && !isGone && isWaiting(found) ? found : undefined;
  });
  const allWaiting = (): Passed[] => group.wds.flatMap(({ id }) => waiting(id) ?? []);

  const ofOtherGroups = once(() =>
    group.externalDeps.flatMap(({ ref: slug }) => {
      const [place, theirs] = [placeOf(group.root, slug), findFeatures({ root: group.root, slug })];
      return theirs.ids
        .flatMap((id) => passedOf(ctx.env, place, id, theirs.get(id)) ?? [])
        .map((passed) => ({ ...passed, id: passed.request.id }))
        .filter((passed) => passed.place !== "copy" && isWaiting(passed));
    }),
  );
  const awaitedBy: Watch["awaitedBy"] = (wd, where) => {
    const ancestors = new Set(wd.needs);
    for (const id of ancestors) for (const need of byId.get(id)?.needs ?? []) ancestors.add(need);
    const all = [
      ...[...ancestors].reverse().flatMap((id) => waiting(id) ?? []),
      ...ofOtherGroups(),
    ];
    return all.filter(({ place }) => place !== "here" || where === "worktree");
  };
  const hasArrived = (id: string): boolean => !!features.get(id)?.hasPassed && !waiting(id);
  const uncommitted = ({ id, path }: Wd): string[] => {
    const { ledger = [], state } = passed(id)?.request ?? {};
    const own = ledger.findLast((event) => event.type === "observed" && !event.by);
    const files = own?.type === "observed" ? state?.changes.get(own.change) : [];
    const code = files?.map((file) => file.path) ?? [];
    const manifest = posix.join(posix.dirname(path), "manifest.md");
    return [path, manifest, ...code].filter((each) => dirty().has(each));
  };
  return { group, target, passed, waiting, allWaiting, uncommitted, hasArrived, awaitedBy };
}

/** Whether nothing but a landing stands between a BLOCKED WD and its start. */
export function waitsOnlyForLanding({ blockers }: Wd, { waiting }: Watch): boolean {
  return blockers.length > 0 && blockers.every(({ type, ref }) => type === "wd" && waiting(ref));
}

/** The commands that land these WDs, of whichever groups. */
export function landCommands(passed: readonly Passed[]): Action[] {
  return distinctActions(
    passed.map(({ request }) => workCommand("land", parseFeatureSlug(request.id)?.group)),
  );
}

/** The ids of the WDs that have passed in a worktree, and whose code is not on the target yet. */
export function awaitingLanding(ctx: Context, group: Group): string[] {
  const underWay = idsOf(having(group.wds, "IMPLEMENTING"));
  return underWay.length > 0 ? underWay.filter(watchLanding(ctx, group).waiting) : [];
}

/** Reads a group, with the WDs that have `arrived` on the target by hand as COMPLETE. It writes nothing. */
export async function readAsLanded(
  ctx: Context,
  place: Place,
  known: { stored?: Group; features?: Features } = {},
): Promise<{ group: Group; arrived: string[] }> {
  const stored = known.stored ?? (await readGroup(place));
  const underWay = idsOf(having(stored.wds, "IMPLEMENTING"));
  const arrived =
    underWay.length > 0
      ? underWay.filter(watchLanding(ctx, stored, known.features).hasArrived)
      : [];
  const stages = new Map(arrived.map((id) => [id, "COMPLETE" as const]));
  return { arrived, group: arrived.length > 0 ? await readGroup(place, stages) : stored };
}
