import type { Context } from "@peaks/runtime-fs";
import { exists, PeaksError } from "@peaks/runtime-fs";
import { redact } from "@peaks/text";
import * as v from "valibot";
import { featureSlug } from "../format/ids.js";
import { timestamp } from "../format/lifecycle.js";
import type { Roster, Running, RunSet, Slot } from "../jobs/job.js";
import { jobOf, moved, Run } from "../jobs/job.js";
import { changeJobs, readJobs } from "../jobs/store.js";
import type { Place } from "../place.js";
import { workCommand } from "../read.js";

/** Gives the roster back, unless its run is damaged. That error says how to start afresh. */
export function refuseDamaged({ slug }: Place, roster: Roster): Roster {
  if (!roster.damage) return roster;
  roster.damage.nextActions.push(workCommand("orchestrator", "clear", slug));
  throw roster.damage;
}

/** The roster of a group that has a run, or `NO_ORCHESTRATOR`. */
export function requireRun(place: Place, roster: Roster = readJobs(place)): Running {
  const { run } = refuseDamaged(place, roster);
  if (run) return Object.assign(roster, { run });
  throw new PeaksError("NO_ORCHESTRATOR", `Group ${place.slug} has no orchestrator run.`, {
    nextActions: [workCommand("run", place.slug)],
  });
}

/** `changeJobs` for a group that has a run, or that gets one with `begin`. */
export function changeRun(
  ctx: Context,
  place: Place,
  change: (roster: Running, at: string) => void,
  { begin = false }: { begin?: boolean } = {},
): Promise<Running> {
  return changeJobs(place, (roster) => {
    const at = timestamp(ctx.now());
    if (begin) roster.run ??= v.parse(Run, { started_at: at });
    const running = requireRun(place, roster);
    change(running, at);
    running.run.last_tick_at = at;
    return running;
  });
}

/** Moves a WD between the sets. No `from` means from the queue, and no slot means to its tail. */
export function moveJob(roster: Running, id: string, from: RunSet | undefined, to?: Slot): void {
  roster.jobs.set(id, moved(jobOf(roster, id), from, to));
  roster.queue = [...roster.queue.filter((queued) => queued !== id), ...(to ? [] : [id])];
  if (to?.set === "blocked") roster.run.paused = true;
  else roster.run.epoch++;
}

export function blockedSlot(
  { root, slug }: Place,
  id: string,
  reason: string,
  since: string,
): Slot {
  const path = `.feature/${featureSlug(slug, id)}/escalation.json`;
  const escalation = exists(root, path) ? path : undefined;
  return { set: "blocked", since, note: redact(reason), escalation };
}
