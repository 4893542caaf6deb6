import { hasBegun } from "@peaks/gates";
import { readSummary } from "@peaks/requests";
import { type Context, PeaksError, type Report } from "@peaks/runtime-fs";
import { currentMode } from "@peaks/session";
import { nameSome } from "@peaks/text";
import { beginImplementation, handOver, moveRequest } from "@peaks/workflow";
import { moveWd } from "../claim.js";
import type { Feature } from "../features.js";
import { featureSlug } from "../format/terms.js";
import { type Group, requireWd, type Wd } from "../group.js";
import { refuseDamaged } from "../jobs/run.js";
import { isHandedOut, readJobs } from "../jobs/store.js";
import type { Passed } from "../landing/passed.js";
import { targetOf } from "../landing/target.js";
import { waitsOnlyForLanding, watchLanding } from "../landing/watch.js";
import { isOwnWorktree, requireGroup, workError } from "../place.js";
import { type HandedOut, handOut, handOutEach, type Taken, takenBy } from "./assignment.js";
import {
  chooseMode,
  claiming,
  type Drive,
  driving,
  type Located,
  openRequest,
  warnOfStopped,
} from "./drive.js";
import {
  type DriveOptions,
  firstFree,
  inTurn,
  keyword,
  nothingTo,
  teamOf,
  waitingForMerge,
  wrongStatus,
} from "./take.js";
import { openWorktree } from "./worktree.js";

/** Whether a WD has code from an earlier try, which ties it to the checkout that it is in. */
function hasCode(feature: Feature | undefined): boolean {
  return !!feature?.request && hasBegun(readSummary(feature.root, feature.request).state);
}

/** A SPECIFIED WD may start. So may one that the kit began here, that was waiting for its turn, or that could not land. */
function refuseUnspecified(group: Group, wd: Wd, feature: Feature | undefined): void {
  const isWaiting = (): boolean => !hasCode(feature) && isHandedOut(group, wd.id);
  const mayGoOn =
    feature && (!feature.request || feature.request.isCopy || feature.isReturned || isWaiting());
  if (wd.status !== "SPECIFIED" && !(wd.status === "IMPLEMENTING" && mayGoOn))
    throw wrongStatus(group, wd, "SPECIFIED");
}

/** The worktree that a WD is to be implemented in, made if need be. With none, it stays where its request is. */
function worktreeFor(
  { ctx, group, features }: Drive,
  { id }: Wd,
  isWanted: boolean,
): (() => ReturnType<typeof openWorktree>) | undefined {
  const [feature, slug] = [features.get(id), featureSlug(group.slug, id)];
  if (hasCode(feature)) return undefined;
  const home = { ...ctx, root: group.root };
  const target = targetOf(home, group);
  if (!isWanted && !target?.isAside && !(feature && isOwnWorktree(group, slug, feature.root)))
    return undefined;
  const message = "A worktree needs a git repository with a commit. Make one first.";
  if (!target) throw new PeaksError("GIT_REQUIRED", message);
  return () => openWorktree(home, slug, target.commit);
}

/**
 * Makes a WD's request ready to be implemented, and then claims the WD. With `later`, its changes
 * count only once it is started again by its id.
 */
export function startOne(
  drive: Drive,
  wd: Wd,
  { worktree, later }: { worktree: boolean; later?: boolean },
): Promise<Located> {
  const { ctx, group } = drive;
  return claiming(drive, wd, "IMPLEMENTING", async () => {
    const open = worktreeFor(drive, wd, worktree);
    let at = await openRequest(drive, wd);
    const own = open?.();
    if (own) {
      const ref = own.root === at.ctx.root ? at.ref : await moveRequest(at.ctx, at.ref, own.root);
      at = { ctx: { ...ctx, root: own.root }, ref, isFresh: true };
      await handOver(at.ctx, ref, currentMode(ctx));
    }
    if (!later) await beginImplementation(at.ctx, at.ref, own?.base);
    await moveWd(ctx, group, wd.id, (now) => {
      if (now.status !== wd.status) throw wrongStatus(group, now, "SPECIFIED");
      return "IMPLEMENTING";
    });
    return at;
  });
}

/** A WD that has passed starts again only if its files have changed since or are in another clone, and then goes through its gates again. */
async function takeUpChanged(drive: Drive, wd: Wd, passed: Passed): Promise<Taken> {
  const { ctx, group, team } = drive;
  const { inspect } = await import("../landing/as-passed.js");
  const { giveBack } = await import("../landing/land-one.js");
  const { changed = [] } =
    passed.place === "copy" || passed.place === "clone" ? {} : inspect(passed);
  const isRedone = passed.place === "clone" && team.confirm;
  if (changed.length === 0 && !isRedone)
    throw workError("OUT_OF_ORDER", `${wd.id} has passed, and waits to land.`, "land", group.slug);
  const cause = isRedone
    ? "Its code stayed in another clone."
    : `There were changes to ${nameSome(changed)} after it passed.`;
  await claiming(drive, wd, "IMPLEMENTING", () => giveBack(ctx, group, passed, { cause }));
  return takenBy(drive, wd, { ctx: { ...ctx, root: passed.repo.root }, ref: passed.request });
}

type StartOptions = DriveOptions & { worktree?: boolean };

async function startChosen(
  drive: Drive,
  options: StartOptions,
): Promise<Report<Taken | HandedOut>> {
  const { worktree = false } = options;
  const { ctx, group, features, ended, warnings } = drive;
  const watch = watchLanding(ctx, group, features);
  const awaited = (wd: Wd): Passed[] => watch.awaitedBy(wd, worktree ? "worktree" : "here");
  const which = keyword(options.which);
  const named = which ? undefined : requireWd(group, options.which);
  if (named) {
    const [feature, passed] = [features.get(named.id), watch.waiting(named.id)];
    if (ended.includes(named.id) && named.status === "COMPLETE" && feature?.request) {
      const at = { ctx: { ...ctx, root: feature.root }, ref: feature.request };
      return { data: await takenBy(drive, named, at) };
    }
    if (passed) return { data: await takeUpChanged(drive, named, passed) };
    if (!waitsOnlyForLanding(named, watch)) refuseUnspecified(group, named, feature);
  }
  const roster = which && refuseDamaged(readJobs(group));
  const isFree = (wd: Wd): boolean =>
    (wd.status === "SPECIFIED" || waitsOnlyForLanding(wd, watch)) &&
    roster?.jobs.get(wd.id)?.slot?.set !== "in-flight";
  const free = named ? [named] : inTurn(group.wds.filter(isFree));
  const stopped = free.filter(({ id }) => features.get(id)?.stopped);
  // With nothing else to start, trying a stopped one gives the refusal that names the way on.
  const wanted = stopped.length < free.length ? free.filter((wd) => !stopped.includes(wd)) : free;
  const able = wanted.filter((wd) => wd.status !== "BLOCKED" && awaited(wd).length === 0);
  const [first, ...others] = able;
  if (wanted.length === 0) throw nothingTo(group, "SPECIFIED");
  if (!first) throw waitingForMerge(wanted, awaited);
  await chooseMode(drive, options.mode);
  warnOfStopped(drive, stopped);

  if (which !== "all") {
    const data = await firstFree([first, ...others], async (wd) =>
      takenBy(drive, wd, await startOne(drive, wd, { worktree })),
    );
    if (worktree && !data.worktree)
      warnings.push(`${data.id} stays here, where its earlier changes are.`);
    return { data };
  }
  const data = await handOutEach(drive, able, async (wd, isFirst) => {
    const later = !worktree && !isFirst && !hasCode(features.get(wd.id));
    const at = await startOne(drive, wd, { worktree, later });
    return handOut(drive, wd, at, later ? "follow" : "start");
  });
  const left = wanted.filter((wd) => !able.includes(wd));
  if (left.length > 0) warnings.push(waitingForMerge(left, awaited).message);
  if (!worktree && data.toolCalls.length > 1)
    warnings.push("These share one folder: run the calls one by one, in order.");
  return { data };
}

/** Claims a SPECIFIED WD as IMPLEMENTING. `all` hands each to a sub-agent. */
export function startWork(ctx: Context, options: StartOptions): Promise<Report<Taken | HandedOut>> {
  const place = requireGroup(ctx.root, options.group);
  const team = teamOf("start", options, !!options.worktree && "--worktree");
  return driving(ctx, place, team, (drive) => startChosen(drive, options));
}
