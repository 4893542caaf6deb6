import type { Context, Report } from "@peaks/runtime-fs";
import { attempt, PeaksError, readJson } from "@peaks/runtime-fs";
import * as v from "valibot";
import { findFeatures } from "../features.js";
import { featureSlug } from "../format/ids.js";
import type { Running, Slot } from "../jobs/job.js";
import { jobsIn } from "../jobs/job.js";
import type { Place } from "../place.js";
import { requireGroup } from "../place.js";
import { workCommand } from "../read.js";
import { requireRun } from "./run.js";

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
  const asked = path && attempt(() => readJson(root, path, Escalation));
  return asked && !(asked instanceof PeaksError) ? asked.question : (slot?.note ?? "");
}

export function statusOf({ root }: Place, roster: Running): RunStatus {
  const { paused, epoch, concurrency_cap: concurrency } = roster.run;
  return {
    paused,
    epoch,
    concurrency,
    queued: roster.queue,
    inFlight: jobsIn(roster, "in-flight").map(({ id }) => id),
    completed: jobsIn(roster, "completed").map(({ id, slot }) => ({
      id,
      status: slot?.outcome ?? "COMPLETE",
    })),
    blocked: jobsIn(roster, "blocked").map(({ id, slot }) => ({
      id,
      reason: slot?.note ?? "",
      question: question(root, slot),
    })),
  };
}

export function runStatus(ctx: Context, group: string): Report<RunStatus> {
  const place = requireGroup(ctx.root, group);
  return { data: statusOf(place, requireRun(place)) };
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
  const hung = jobsIn(requireRun(place), "in-flight").flatMap(({ id, slot }) => {
    const since = features.get(id)?.lastActivity ?? Date.parse(slot?.since ?? "");
    const idle = (ctx.now().getTime() - since) / 1000;
    const idleSeconds = Number.isNaN(idle) ? null : Math.round(idle);
    return idle <= thresholdSeconds ? [] : { id, featureSlug: featureSlug(group, id), idleSeconds };
  });
  const requeue = hung.map(({ id }) => workCommand("orchestrator", "requeue", group, id));
  return { data: { hung }, nextActions: [...requeue, workCommand("run", group)] };
}
