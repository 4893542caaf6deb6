import { steps } from "@peaks/gates";
import type { PeaksError } from "@peaks/runtime-fs";
import { redact } from "@peaks/text";
import * as v from "valibot";
import type { Place } from "../place.js";

const text = v.optional(v.string());
/** The kit writes `null` for what it does not know. */
export const kitText: v.NullishSchema<v.StringSchema<undefined>, undefined> = v.nullish(v.string());

/** The orchestrator's sets, by the names of their folders. */
export const runSets = ["in-flight", "blocked", "completed"] as const;
export type RunSet = (typeof runSets)[number];

/** Where the orchestrator has a WD that it has taken off its queue. */
const Slot = v.object({
  set: v.picklist(runSets),
  since: kitText,
  /** Why it is blocked, or how it ended. */
  note: kitText,
  /** Once completed: COMPLETE, or ERROR if it was skipped. */
  outcome: kitText,
  /** While blocked: the file with the sub-agent's question. */
  escalation: kitText,
});
export type Slot = v.InferOutput<typeof Slot>;

/** One sub-agent's piece of work, and what became of it. Its id is that of a DAG node or a WD. */
export const Job = v.object({
  id: v.string(),
  role: v.string(),
  label: text,
  prompt: text,
  needs: v.array(v.string()),
  requestId: text,
  step: v.optional(v.picklist(steps)),
  status: v.picklist(["waiting", "running", "done", "failed"]),
  /** Whether its step's gate has passed since. The same node can then be dispatched afresh. */
  settled: v.optional(v.boolean()),
  dispatchedAt: text,
  finishedAt: text,
  result: v.optional(v.unknown()),
  /** Why it failed. */
  reason: text,
  slot: v.optional(Slot),
  /** The keys of its marker that peaks does not know, and why that marker cannot be read. */
  extra: v.optional(v.record(v.string(), v.unknown())),
  damage: text,
});
export type Job = v.InferOutput<typeof Job>;

/** The state of a group's orchestrator run, under the kit's names. */
export const Run = v.looseObject({
  started_at: kitText,
  last_tick_at: kitText,
  epoch: v.optional(v.number(), 0),
  concurrency_cap: v.optional(v.number(), 3),
  paused: v.optional(v.boolean(), false),
});
export type Run = v.InferOutput<typeof Run>;

export type Jobs = Map<string, Job>;

export const jobsById = (jobs: Job[] = []): Jobs => new Map(jobs.map((job) => [job.id, job]));

/** A group's jobs, with the orchestrator's run and its queue of WD ids. */
export interface Roster {
  place: Place;
  jobs: Jobs;
  run?: Run;
  queue: string[];
  /** Why the run cannot be read. */
  damage?: PeaksError;
}

export type Running = Roster & { run: Run };

/** A WD's job. One that was never handed out is waiting. */
export function jobOf({ jobs }: Roster, id: string): Job {
  return jobs.get(id) ?? { id, role: "rd", needs: [], status: "waiting" };
}

export function jobsWith(jobs: Jobs, ...statuses: Job["status"][]): Job[] {
  return [...jobs.values()].filter(({ status }) => statuses.includes(status));
}

export function jobsIn({ jobs }: Roster, set: RunSet): Job[] {
  return [...jobs.values()].filter(({ slot }) => slot?.set === set);
}

export function isCompleted(roster: Roster, id: string): boolean {
  return jobOf(roster, id).slot?.set === "completed";
}

// The transitions. Each gives a changed copy: waiting → running → done or failed, and back.

/** The job as it was before it was handed out. */
export function reset(job: Job): Job {
  const { settled, dispatchedAt, finishedAt, result, reason, extra, damage, ...work } = job;
  return { ...work, status: "waiting" };
}

export function sent(job: Job, at: string): Job {
  return { ...reset(job), status: "running", dispatchedAt: at };
}

export interface JobAnswer {
  result?: string;
  /** If there is one, the job has failed. */
  failure?: string;
}

export function answered(job: Job, { result, failure }: JobAnswer, at: string): Job {
  return {
    ...job,
    status: failure === undefined ? "done" : "failed",
    finishedAt: at,
    result: result === undefined ? job.result : redact(result),
    reason: failure && redact(failure),
  };
}

/** The job once a gate has judged its work, whether it reported or not. */
export function settled(job: Job, at: string): Job {
  return { ...job, status: "done", settled: true, finishedAt: job.finishedAt ?? at };
}

/** The jobs that never reported, or that failed. */
export const stuckJobs = ({ jobs }: Roster): Job[] => jobsWith(jobs, "running", "failed");
