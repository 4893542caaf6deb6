import { type Context, PeaksError, type Report } from "@peaks/runtime-fs";
import { nameSome, redact } from "@peaks/text";
import { moveWd } from "../claim.js";
import { findFeatures } from "../features.js";
import { featureSlug, idsOf, parseWdId } from "../format/terms.js";
import { requireGroup, type WdTarget, workCommand, workError } from "../place.js";
import { readGroup } from "../read.js";
import { answered, type JobAnswer, jobOf, jobsIn, type Running, reset, stuckJobs } from "./job.js";
import { dropRun, type Marker, markerOf } from "./kit.js";
import { blockJob, changeRun, moveJob, type RunStatus, requireRun, statusOf } from "./run.js";
import { answerMarker, changeJobs, readJobs } from "./store.js";

/** The markers of the jobs that never reported, or that failed. */
export function listStuck(ctx: Context, group: string): Report<{ group: string; stuck: Marker[] }> {
  const place = requireGroup(ctx.root, group);
  const stuck = stuckJobs(readJobs(place)).map((job) => markerOf(place, job));
  return { data: { group, stuck }, nextActions: stuck[0] && [workCommand("resume", group)] };
}

/** Records what came of a WD's sub-agent. The WD must have a marker. */
export async function reportDispatch(
  ctx: Context,
  group: string,
  id: string,
  answer: JobAnswer,
): Promise<Report<Marker>> {
  const place = requireGroup(ctx.root, group);
  const job = await answerMarker(ctx, place, parseWdId(id), answer);
  if (job) return { data: markerOf(place, job) };
  const message = `${id} of ${group} has no dispatch marker.`;
  throw workError("MARKER_NOT_FOUND", message, "dispatch", "stuck", group);
}

/** Deletes a marker. The WD, its request and its worktree stay as they are. */
export function clearMarker(
  ctx: Context,
  group: string,
  typed: string,
): Promise<Report<{ id: string; cleared: boolean }>> {
  const [place, id] = [requireGroup(ctx.root, group), parseWdId(typed)];
  return changeJobs(place, (roster) => {
    const job = jobOf(roster, id);
    roster.jobs.set(id, reset(job));
    const cleared = job.status !== "waiting";
    return { data: { id, cleared }, nextActions: [workCommand("resume", group)] };
  });
}

/** The run as an operation leaves it. */
type Operated = Promise<Report<RunStatus>>;

function runReport(roster: Running): Report<RunStatus> {
  const [data, { slug }] = [statusOf(roster), roster.place];
  const runOn = workCommand("run", slug, data.paused && "--resume");
  return { data, nextActions: [data.blocked.length > 0 ? workCommand("resume", slug) : runOn] };
}

/** Sets a WD in flight aside for the user, and pauses the run. */
export function blockWd(ctx: Context, target: WdTarget, reason = "blocked by hand"): Operated {
  const [id, place] = [parseWdId(target.id), requireGroup(ctx.root, target.group)];
  return changeRun(ctx, place, (roster, at) => blockJob(roster, id, reason, at)).then(runReport);
}

/**
 * Takes a WD from its sub-agent, keeping its work: to the tail of the queue or, with `skip`, out of
 * the run. The claim is given back first, so that a command that was killed can be run again.
 */
export async function requeueWd(
  ctx: Context,
  target: WdTarget,
  from: "blocked" | "in-flight",
  skip?: { reason?: string },
): Operated {
  const [id, place] = [parseWdId(target.id), requireGroup(ctx.root, target.group)];
  if ((await readGroup(place)).wds.some((wd) => wd.id === id && wd.stage === "IMPLEMENTING")) {
    const isInSet = (): boolean => jobOf(readJobs(place), id).slot?.set === from;
    await moveWd(ctx, place, id, ({ stage }) =>
      stage === "IMPLEMENTING" && isInSet() ? "SPECIFIED" : undefined,
    );
  }
  return changeRun(ctx, place, (roster, since) => {
    const job = jobOf(roster, id);
    const result = skip ? "skipped" : "requeued";
    const note = `skipped: ${redact(skip?.reason ?? job.slot?.note ?? "by hand")}`;
    const hasMarker = job.status !== "waiting" && !job.damage;
    if (hasMarker) roster.jobs.set(id, answered(job, { result }, since));
    moveJob(roster, id, from, skip && { set: "completed", since, note, outcome: "ERROR" });
  }).then(runReport);
}

/** Gives up on a blocked WD for this run. It is not COMPLETE, so its dependents keep waiting. */
export function skipWd(ctx: Context, target: WdTarget, reason?: string): Operated {
  return requeueWd(ctx, target, "blocked", { reason });
}

/** Lifts the pause, once nothing is blocked. */
export function unpauseRun(ctx: Context, group: string): Operated {
  return changeRun(ctx, requireGroup(ctx.root, group), (roster) => {
    const ids = idsOf(jobsIn(roster, "blocked"));
    if (ids.length > 0) {
      throw new PeaksError("STILL_BLOCKED", `Unblock or skip ${nameSome(ids)} first.`, {
        data: { blocked: ids },
        nextActions: ids.slice(0, 5).map((id) => workCommand("orchestrator", "unblock", group, id)),
      });
    }
    roster.run.paused = false;
  }).then(runReport);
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

export function runStatus(ctx: Context, group: string): Report<RunStatus> {
  return { data: statusOf(requireRun(readJobs(requireGroup(ctx.root, group)))) };
}

export interface Hung {
  id: string;
  featureSlug: string;
  /** `null` when nothing says when it last moved. */
  idleSeconds: number | null;
}

/** The WDs in flight that have been idle for longer than the threshold. */
export function listHung(
  ctx: Context,
  group: string,
  thresholdSeconds = 1800,
): Report<{ hung: Hung[] }> {
  const place = requireGroup(ctx.root, group);
  const features = findFeatures(place);
  const hung = jobsIn(requireRun(readJobs(place)), "in-flight").flatMap(({ id, slot }) => {
    const since = features.get(id)?.lastActivity ?? Date.parse(slot?.since ?? "");
    const idle = (ctx.now().getTime() - since) / 1000;
    const idleSeconds = Number.isNaN(idle) ? null : Math.round(idle);
    return idle <= thresholdSeconds ? [] : { id, featureSlug: featureSlug(group, id), idleSeconds };
  });
  const requeue = hung.map(({ id }) => workCommand("orchestrator", "requeue", group, id));
  return { data: { hung }, nextActions: [...requeue, workCommand("run", group)] };
}
