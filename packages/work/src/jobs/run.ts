import { type Context, exists, orAbsent, readJson } from "@peaks/runtime-fs";
import { redact } from "@peaks/text";
import * as v from "valibot";
import { featureSlug, idsOf, timestamp } from "../format/terms.js";
import { type Place, workCommand, workError } from "../place.js";
import { jobOf, jobsIn, type Roster, Run, type Running, type RunSet, type Slot } from "./job.js";
import { changeJobs } from "./store.js";

/** Gives the roster back, unless its run is damaged. That error says how to start afresh. */
export function refuseDamaged(roster: Roster): Roster {
  if (!roster.damage) return roster;
  roster.damage.nextActions.push(workCommand("orchestrator", "clear", roster.place.slug));
  throw roster.damage;
}

/** The roster of a group that has a run, or `NO_ORCHESTRATOR`. */
export function requireRun(roster: Roster): Running {
  const { run, place } = refuseDamaged(roster);
  if (run) return Object.assign(roster, { run });
  const message = `Group ${place.slug} has no orchestrator run.`;
  throw workError("NO_ORCHESTRATOR", message, "run", place.slug);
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
    const running = requireRun(roster);
    change(running, at);
    running.run.last_tick_at = at;
    return running;
  });
}

/** Moves a WD between the sets. No `from` means from the queue, and no slot means to its tail. */
export function moveJob(roster: Running, id: string, from: RunSet | undefined, to?: Slot): void {
  const job = jobOf(roster, id);
  if (job.slot?.set !== from) {
    const message = `${id} is not ${from?.replace("-", " ") ?? "queued"}.`;
    throw workError("WRONG_SET", message, "orchestrator", "status", roster.place.slug);
  }
  roster.jobs.set(id, { ...job, slot: to });
  roster.queue = [...roster.queue.filter((queued) => queued !== id), ...(to ? [] : [id])];
  if (to?.set === "blocked") roster.run.paused = true;
  else roster.run.epoch++;
}

/** Sets a WD in flight aside for the user, which pauses the run. */
export function blockJob(roster: Running, id: string, reason: string, since: string): void {
  const path = `.feature/${featureSlug(roster.place.slug, id)}/escalation.json`;
  const escalation = exists(roster.place.root, path) ? path : undefined;
  moveJob(roster, id, "in-flight", { set: "blocked", since, note: redact(reason), escalation });
}

export interface RunStatus {
  paused: boolean;
  epoch: number;
  concurrency: number;
  queued: string[];
  inFlight: string[];
  completed: { id: string; status: string }[];
  /** `question` is what the user has to answer. */
  blocked: { id: string; reason: string; question: string }[];
}

const Escalation = v.object({ question: v.string() });

function question(root: string, slot: Slot | undefined): string {
  const path = slot?.escalation;
  const asked = path && orAbsent(() => readJson(root, path, Escalation));
  return asked ? asked.question : (slot?.note ?? "");
}

export function statusOf(roster: Running): RunStatus {
  const { paused, epoch, concurrency_cap: concurrency } = roster.run;
  const completed = jobsIn(roster, "completed");
  return {
    paused,
    epoch,
    concurrency,
    queued: roster.queue,
    inFlight: idsOf(jobsIn(roster, "in-flight")),
    completed: completed.map(({ id, slot }) => ({ id, status: slot?.outcome ?? "COMPLETE" })),
    blocked: jobsIn(roster, "blocked").map(({ id, slot }) => ({
      id,
      reason: slot?.note ?? "",
      question: question(roster.place.root, slot),
    })),
  };
}
