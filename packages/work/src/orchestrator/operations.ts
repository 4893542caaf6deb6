import type { Context, Report } from "@peaks/runtime-fs";
import { PeaksError } from "@peaks/runtime-fs";
import { nameSome, redact } from "@peaks/text";
import { moveWd } from "../claim.js";
import { parseWdId } from "../format/ids.js";
import type { Running, RunSet } from "../jobs/job.js";
import { answered, jobOf, jobsIn } from "../jobs/job.js";
import { dropRun } from "../jobs/kit.js";
import { changeJobs, readJobs } from "../jobs/store.js";
import type { Place } from "../place.js";
import { requireGroup } from "../place.js";
import { readGroup, workCommand } from "../read.js";
import { blockedSlot, changeRun, moveJob } from "./run.js";
import type { RunStatus } from "./status.js";
import { statusOf } from "./status.js";

export interface WdTarget {
  group: string;
  id: string;
}

async function operate(
  ctx: Context,
  place: Place,
  change: (roster: Running, at: string) => void,
): Promise<Report<RunStatus>> {
  const { slug } = place;
  const roster = await changeRun(ctx, place, change).catch((error: unknown) => {
    if (error instanceof PeaksError && error.code === "WRONG_SET") {
      error.nextActions.push(workCommand("orchestrator", "status", slug));
    }
    throw error;
  });
  const data = statusOf(place, roster);
  const runOn = workCommand("run", slug, data.paused && "--resume");
  return { data, nextActions: [data.blocked.length > 0 ? workCommand("resume", slug) : runOn] };
}

/** Sets a WD in flight aside for the user, and pauses the run. */
export function blockWd(
  ctx: Context,
  target: WdTarget,
  reason = "blocked by hand",
): Promise<Report<RunStatus>> {
  const [id, place] = [parseWdId(target.id), requireGroup(ctx.root, target.group)];
  return operate(ctx, place, (roster, at) =>
    moveJob(roster, id, "in-flight", blockedSlot(place, id, reason, at)),
  );
}

/**
 * Takes a WD from its sub-agent, keeping its work: to the queue or, with `skip`, out of the run.
 * The claim is given back first, so that a command that was killed can be run again.
 */
async function release(
  ctx: Context,
  target: WdTarget,
  from: RunSet,
  skip?: { reason?: string },
): Promise<Report<RunStatus>> {
  const [id, place] = [parseWdId(target.id), requireGroup(ctx.root, target.group)];
  if ((await readGroup(place)).wds.some((wd) => wd.id === id && wd.stage === "IMPLEMENTING")) {
    const isInSet = (): boolean => jobOf(readJobs(place), id).slot?.set === from;
    await moveWd(ctx, place, id, ({ stage }) =>
      stage === "IMPLEMENTING" && isInSet() ? "SPECIFIED" : undefined,
    );
  }
  return operate(ctx, place, (roster, since) => {
    const job = jobOf(roster, id);
    const result = skip ? "skipped" : "requeued";
    const note = `skipped: ${redact(skip?.reason ?? job.slot?.note ?? "by hand")}`;
    const hasMarker = job.status !== "waiting" && !job.damage;
    if (hasMarker) roster.jobs.set(id, answered(job, { result }, since));
    moveJob(roster, id, from, skip && { set: "completed", since, note, outcome: "ERROR" });
  });
}

/** Puts a WD that is blocked, or one that is in flight, at the tail of the queue. */
export function requeueWd(
  ctx: Context,
  target: WdTarget,
  from: "blocked" | "in-flight",
): Promise<Report<RunStatus>> {
  return release(ctx, target, from);
}

/** Gives up on a blocked WD for this run. It is not COMPLETE, so its dependents keep waiting. */
export function skipWd(
  ctx: Context,
  target: WdTarget,
  reason?: string,
): Promise<Report<RunStatus>> {
  return release(ctx, target, "blocked", { reason });
}

/** Lifts the pause, once nothing is blocked. */
export function unpauseRun(ctx: Context, group: string): Promise<Report<RunStatus>> {
  return operate(ctx, requireGroup(ctx.root, group), (roster) => {
    const ids = jobsIn(roster, "blocked").map(({ id }) => id);
    if (ids.length > 0) {
      throw new PeaksError("STILL_BLOCKED", `Unblock or skip ${nameSome(ids)} first.`, {
        data: { blocked: ids },
        nextActions: ids.slice(0, 5).map((id) => workCommand("orchestrator", "unblock", group, id)),
      });
    }
    roster.run.paused = false;
  });
}

/** Deletes the run's records. WDs, requests and worktrees stay as they are. */
export function clearRun(ctx: Context, group: string): Promise<Report<{ cleared: boolean }>> {
  return changeJobs(requireGroup(ctx.root, group), (roster) => {
    const cleared = Boolean(roster.run ?? roster.damage);
    dropRun(roster);
    roster.damage = undefined;
    return { data: { cleared }, nextActions: [workCommand("resume", group)] };
  });
}
