import type { Context, Report } from "@peaks/runtime-fs";
import { PeaksError } from "@peaks/runtime-fs";
import { parseWdId, timestamp } from "../format/terms.js";
import type { Place } from "../place.js";
import { requireGroup, workCommand } from "../place.js";
import type { Job, JobAnswer } from "./job.js";
import { answered, jobOf, reset, sent, stuckJobs } from "./job.js";
import type { Marker } from "./kit.js";
import { markerOf } from "./kit.js";
import { changeJobs, readJobs } from "./store.js";

/** Whether a WD was handed to a sub-agent that has not reported. */
export function isHandedOut(place: Place, id: string): boolean {
  return jobOf(readJobs(place), id).status === "running";
}

export async function beginMarker(ctx: Context, place: Place, id: string): Promise<void> {
  const at = timestamp(ctx.now());
  await changeJobs(place, (roster) => roster.jobs.set(id, sent(jobOf(roster, id), at)));
}

/** Records what came of a WD's sub-agent. A WD that was never handed out gives `undefined`. */
export function answerMarker(
  ctx: Context,
  place: Place,
  id: string,
  answer: JobAnswer,
): Promise<Job | undefined> {
  return changeJobs(place, (roster) => {
    const job = jobOf(roster, id);
    if (job.status === "waiting") return undefined;
    if (job.damage) {
      const nextActions = [workCommand("dispatch", "clear", place.slug, id)];
      throw new PeaksError("DAMAGED_FILE", job.damage, { nextActions });
    }
    return roster.jobs.set(id, answered(job, answer, timestamp(ctx.now()))).get(id);
  });
}

export function listStuck(ctx: Context, group: string): Report<{ group: string; stuck: Marker[] }> {
  const place = requireGroup(ctx.root, group);
  const stuck = stuckJobs(readJobs(place)).map((job) => markerOf(place, job));
  return { data: { group, stuck }, nextActions: stuck[0] && [workCommand("resume", group)] };
}

/** `answerMarker` for a marker that has to exist. */
export async function reportDispatch(
  ctx: Context,
  group: string,
  id: string,
  answer: JobAnswer,
): Promise<Report<Marker>> {
  const place = requireGroup(ctx.root, group);
  const job = await answerMarker(ctx, place, parseWdId(id), answer);
  if (job) return { data: markerOf(place, job) };
  throw new PeaksError("MARKER_NOT_FOUND", `${id} of ${group} has no dispatch marker.`, {
    nextActions: [workCommand("dispatch", "stuck", group)],
  });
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
