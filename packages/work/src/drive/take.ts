import { hasBegun } from "@peaks/gates";
import { readSummary } from "@peaks/requests";
import { type Context, PeaksError, type Report } from "@peaks/runtime-fs";
import { currentMode } from "@peaks/session";
import { nameSome } from "@peaks/text";
import { beginImplementation, handOver, moveRequest } from "@peaks/workflow";
import { claimConflict, moveWd, recordPlanned } from "../claim.js";
import { type Delivery, deliveryCommands, isOwnWorktree, watchMerges } from "../delivery.js";
import type { Feature } from "../features.js";
import { featureSlug, idsOf, type WdStatus } from "../format/terms.js";
import { describeBlocker, type Group, having, requireWd, type Wd } from "../group.js";
import { refuseDamaged } from "../jobs/run.js";
import { isHandedOut, readJobs } from "../jobs/store.js";
import { requireGroup, workCommand, workError } from "../place.js";
import { type HandedOut, handOut, handOutEach, type Taken, takenBy } from "./assignment.js";
import type { Drive, Located } from "./drive.js";
import { chooseMode, driving, openRequest, warnOfStopped } from "./drive.js";
import { openWorktree, requireCommit } from "./worktree.js";

export interface DriveOptions {
  group: string;
  /** A WD's id, `next` or `all`. */
  which: string;
  mode?: string;
}

/** The order in which WDs are taken: those that unblock most first, then those that need fewest. */
function inTurn(wds: readonly Wd[]): Wd[] {
  return wds.toSorted((a, b) => b.unblocks.length - a.unblocks.length || a.depsCount - b.depsCount);
}

/** `next`, `all`, or `undefined` for the id of a WD. */
function keyword(which: string): "next" | "all" | undefined {
  return (["next", "all"] as const).find((word) => word === which.toLowerCase());
}

const nothingTo = ({ slug }: Group, status: WdStatus): PeaksError =>
  workError("NO_WORK", `No WD of ${slug} is ${status}.`, "resume", slug);

/** Why a WD is not in the status that a command takes it from. */
function wrongStatus({ slug }: Group, wd: Wd, wanted: "READY" | "SPECIFIED"): PeaksError {
  const { id, status, blockers } = wd;
  if (status === "BLOCKED") {
    const causes = blockers.map(describeBlocker);
    return new PeaksError("WD_BLOCKED", `${id} is BLOCKED: ${causes.join("; ")}.`, {
      data: { id, blockers: causes },
      nextActions: [workCommand("resume", slug)],
    });
  }
  if (status !== "READY") return claimConflict(slug, wd, wanted);
  return workError(
    "OUT_OF_ORDER",
    `${id} is READY, and has to be planned first.`,
    "plan",
    slug,
    id,
  );
}

const needsPlan = ({ step }: Taken): boolean => step.id === "prd" || step.id === "plan";

/** A WD that the kit is planning here has no request yet, and may be given one. */
function refuseUnready({ group, features }: Drive, wd: Wd): void {
  const feature = features.get(wd.id);
  const isKits = wd.status === "SPECIFYING" && feature && !feature.request;
  if (wd.status !== "READY" && !isKits) throw wrongStatus(group, wd, "READY");
}

/** The request is made before the claim, so after a crash between them the WD can be planned again. */
async function planOne(drive: Drive, wd: Wd): Promise<{ at: Located; taken: Taken }> {
  const { ctx, group } = drive;
  const at = await openRequest(drive, wd);
  await moveWd(ctx, group, wd.id, (now) => {
    refuseUnready(drive, now);
    return "SPECIFYING";
  });
  const taken = { ...at.started, ...(await takenBy(drive, wd, at)) };
  // A docs or chore request has nothing to plan.
  if (!needsPlan(taken)) await recordPlanned(ctx, group, wd.id);
  return { at, taken };
}

/** Claims a READY WD as SPECIFYING and begins its request. `all` hands each to a sub-agent. */
export function planWork(ctx: Context, options: DriveOptions): Promise<Report<Taken | HandedOut>> {
  return driving<Taken | HandedOut>(ctx, requireGroup(ctx.root, options.group), async (drive) => {
    const { group } = drive;
    const which = keyword(options.which);
    const ready = inTurn(having(group.wds, "READY"));
    const first = which ? ready[0] : requireWd(group, options.which);
    if (!first) throw nothingTo(group, "READY");
    refuseUnready(drive, first);
    await chooseMode(drive, options.mode);
    if (which !== "all") {
      const { taken } = await planOne(drive, first);
      const nextActions = needsPlan(taken) ? [] : [workCommand("start", group.slug, first.id)];
      return { data: taken, nextActions };
    }
    const data = await handOutEach(drive, ready, async (wd) => {
      const { at, taken } = await planOne(drive, wd);
      return needsPlan(taken) ? handOut(drive, wd, at, "plan") : undefined;
    });
    return { data, nextActions: [workCommand("resume", group.slug)] };
  });
}

/** Whether a WD has code from an earlier try, which ties it to the checkout that it is in. */
function hasCode(feature: Feature | undefined): boolean {
  return !!feature?.request && hasBegun(readSummary(feature.root, feature.request).state);
}

/** A SPECIFIED WD may start. So may one that the kit began here, or that was waiting for its turn. */
function refuseUnspecified(group: Group, wd: Wd, feature: Feature | undefined): void {
  const isWaiting = (): boolean => !hasCode(feature) && isHandedOut(group, wd.id);
  const isOpen = wd.status === "IMPLEMENTING" && feature && (!feature.request || isWaiting());
  if (wd.status !== "SPECIFIED" && !isOpen) throw wrongStatus(group, wd, "SPECIFIED");
}

function waitingForMerge(wds: readonly Wd[], awaited: readonly Delivery[]): PeaksError {
  const [ids, needed] = [idsOf(wds), [...new Set(idsOf(awaited))]];
  return new PeaksError(
    "WAITING_FOR_MERGE",
    `${nameSome(ids)} would start without the code of ${nameSome(needed)}. Commit and merge that first.`,
    { data: { waitingForMerge: ids }, nextActions: deliveryCommands(awaited) },
  );
}

/**
 * Makes a WD's request ready to be implemented, and then claims the WD. With `later`, its changes
 * count only once it is started again by its id.
 */
export async function startOne(
  drive: Drive,
  wd: Wd,
  { worktree, later }: { worktree: boolean; later?: boolean },
): Promise<Located> {
  const { ctx, group } = drive;
  const feature = drive.features.get(wd.id);
  const slug = featureSlug(group.slug, wd.id);
  const home = { ...ctx, root: group.root };
  const stays =
    hasCode(feature) || !(worktree || (feature && isOwnWorktree(group, slug, feature.root)));
  if (!stays) requireCommit(home);
  let at = await openRequest(drive, wd);
  const own = stays ? undefined : openWorktree(home, slug);
  if (own) {
    const ref = own.root === at.ctx.root ? at.ref : await moveRequest(at.ctx, at.ref, own.root);
    at = { ctx: { ...ctx, root: own.root }, ref };
    await handOver(at.ctx, ref, currentMode(ctx));
  }
  if (!later) await beginImplementation(at.ctx, at.ref, own?.base);
  await moveWd(ctx, group, wd.id, (now) => {
    if (now.status !== wd.status) throw wrongStatus(group, now, "SPECIFIED");
    return "IMPLEMENTING";
  });
  return at;
}

/** Claims a SPECIFIED WD as IMPLEMENTING. `all` hands each to a sub-agent. */
export function startWork(
  ctx: Context,
  options: DriveOptions & { worktree?: boolean },
): Promise<Report<Taken | HandedOut>> {
  const { worktree = false } = options;
  return driving<Taken | HandedOut>(ctx, requireGroup(ctx.root, options.group), async (drive) => {
    const { group, features, ended, warnings } = drive;
    const which = keyword(options.which);
    const named = which ? undefined : requireWd(group, options.which);
    if (named) {
      const feature = features.get(named.id);
      if (ended.includes(named.id) && named.status === "COMPLETE" && feature?.request) {
        const at = { ctx: { ...ctx, root: feature.root }, ref: feature.request };
        return { data: await takenBy(drive, named, at) };
      }
      refuseUnspecified(group, named, feature);
    }
    const roster = which && refuseDamaged(readJobs(group));
    const isFree = ({ id, status }: Wd): boolean =>
      status === "SPECIFIED" && roster?.jobs.get(id)?.slot?.set !== "in-flight";
    const free = named ? [named] : inTurn(group.wds.filter(isFree));
    const stopped = free.filter(({ id }) => features.get(id)?.stopped);
    // With nothing else to start, trying a stopped one gives the refusal that names the way on.
    const wanted = stopped.length < free.length ? free.filter((wd) => !stopped.includes(wd)) : free;
    const { awaitedBy } = watchMerges(ctx, group, features);
    const awaited = (wd: Wd): Delivery[] => awaitedBy(wd, worktree ? "worktree" : "here");
    const able = wanted.filter((wd) => awaited(wd).length === 0);
    const [first] = able;
    if (wanted.length === 0) throw nothingTo(group, "SPECIFIED");
    if (!first) throw waitingForMerge(wanted, wanted.flatMap(awaited));

    await chooseMode(drive, options.mode);
    warnOfStopped(drive, stopped);
    if (which !== "all") {
      const data = await takenBy(drive, first, await startOne(drive, first, { worktree }));
      if (worktree && !data.worktree)
        warnings.push(`${first.id} stays here, where its earlier changes are.`);
      return { data };
    }
    const data = await handOutEach(drive, able, async (wd, isFirst) => {
      const later = !worktree && !isFirst && !hasCode(features.get(wd.id));
      const at = await startOne(drive, wd, { worktree, later });
      return handOut(drive, wd, at, later ? "follow" : "start");
    });
    const left = wanted.filter((wd) => !able.includes(wd));
    if (left.length > 0) warnings.push(waitingForMerge(left, left.flatMap(awaited)).message);
    if (!worktree && data.toolCalls.length > 1)
      warnings.push("These share one folder: run the calls one by one, in order.");
    return { data };
  });
}
