import { hasBegun } from "@peaks/gates";
import { readSummary } from "@peaks/requests";
import type { Context, Report } from "@peaks/runtime-fs";
import { PeaksError } from "@peaks/runtime-fs";
import { currentMode } from "@peaks/session";
import { nameSome } from "@peaks/text";
import { beginImplementation, handOver, moveRequest } from "@peaks/workflow";
import { moveWd } from "../claim.js";
import type { Delivery } from "../delivery.js";
import { deliveryCommands, isOwnWorktree, watchMerges } from "../delivery.js";
import type { Feature } from "../features.js";
import { featureSlug } from "../format/ids.js";
import { isHandedOut } from "../jobs/markers.js";
import { readJobs } from "../jobs/store.js";
import { refuseDamaged } from "../orchestrator/run.js";
import { requireGroup } from "../place.js";
import type { Group } from "../read.js";
import { requireWd } from "../read.js";
import type { Wd } from "../readiness.js";
import type { HandedOut, Taken } from "./assignment.js";
import { chooseMode, handedOut, handOut, takenBy } from "./assignment.js";
import { awaitsUser, inTurn, keyword, nothingTo, takeEach, wrongStatus } from "./choose.js";
import type { DriveOptions } from "./plan.js";
import type { Located } from "./request.js";
import { openRequest, readCaughtUp, takingTurns } from "./request.js";
import { openWorktree, requireCommit } from "./worktree.js";

/** Whether a WD has code from an earlier try, which ties it to the checkout that it is in. */
function hasCode(feature: Feature | undefined): boolean {
  return !!feature?.request && hasBegun(readSummary(feature.root, feature.request).state);
}

/** Besides a SPECIFIED WD: one that the kit began here, or one that was waiting for its turn. */
function refuseUnspecified(group: Group, wd: Wd, feature: Feature | undefined): void {
  const isWaiting = (): boolean => !hasCode(feature) && isHandedOut(group, wd.id);
  const isOpen = wd.status === "IMPLEMENTING" && feature && (!feature.request || isWaiting());
  if (wd.status !== "SPECIFIED" && !isOpen) throw wrongStatus(group, wd, "SPECIFIED");
}

function waitingForMerge(wds: readonly Wd[], awaited: readonly Delivery[]): PeaksError {
  const [ids, needed] = [wds.map(({ id }) => id), [...new Set(awaited.map(({ id }) => id))]];
  return new PeaksError(
    "WAITING_FOR_MERGE",
    `${nameSome(ids)} would start without the code of ${nameSome(needed)}. Commit and merge that first.`,
    { data: { waitingForMerge: ids }, nextActions: deliveryCommands(awaited) },
  );
}

interface Placement {
  worktree: boolean;
  /** Claim it, but count its changes only once it is started again by its id. */
  later?: boolean;
}

/** Makes a WD's request ready to be implemented, and then claims the WD. */
export async function startOne(
  ctx: Context,
  group: Group,
  wd: Wd,
  feature: Feature | undefined,
  { worktree, later }: Placement,
): Promise<Located> {
  const slug = featureSlug(group.slug, wd.id);
  const home = { ...ctx, root: group.root };
  const stays =
    hasCode(feature) || !(worktree || (feature && isOwnWorktree(group, slug, feature.root)));
  if (!stays) requireCommit(home);
  let at: Located = await openRequest(ctx, group, wd, feature);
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
  const place = requireGroup(ctx.root, options.group);
  const { worktree = false } = options;
  return takingTurns(place, async () => {
    const { group, features, ended } = await readCaughtUp(ctx, place);
    const which = keyword(options.which);
    const named = which ? undefined : requireWd(group, options.which);
    if (named) {
      const feature = features.get(named.id);
      if (ended.includes(named.id) && named.status === "COMPLETE" && feature?.request) {
        const at = { ctx: { ...ctx, root: feature.root }, ref: feature.request };
        return { data: await takenBy(ctx, group, named, at) };
      }
      refuseUnspecified(group, named, feature);
    }
    const roster = which && refuseDamaged(place, readJobs(place));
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

    const warnings = await chooseMode(ctx, options.mode);
    warnings.push(...stopped.map((wd) => awaitsUser(group, wd)));
    if (which !== "all") {
      const at = await startOne(ctx, group, first, features.get(first.id), { worktree });
      const data = await takenBy(ctx, group, first, at);
      if (worktree && !data.worktree)
        warnings.push(`${first.id} stays here, where its earlier changes are.`);
      return { data, warnings };
    }
    const calls = await takeEach(able, warnings, async (wd, index) => {
      const later = !worktree && index > 0 && !hasCode(features.get(wd.id));
      const at = await startOne(ctx, group, wd, features.get(wd.id), { worktree, later });
      return handOut(ctx, group, wd, at, later ? "follow" : "start");
    });
    const left = wanted.filter((wd) => !able.includes(wd));
    if (left.length > 0) warnings.push(waitingForMerge(left, left.flatMap(awaited)).message);
    if (!worktree && calls.length > 1)
      warnings.push("These share one folder: run the calls one by one, in order.");
    return { data: handedOut(calls), warnings };
  });
}
