import type { Context, Report } from "@peaks/runtime-fs";
import { attempt, PeaksError, readJson } from "@peaks/runtime-fs";
import * as v from "valibot";
import { findFeatures } from "../features.js";
import { featureSlug } from "../format/ids.js";
import type { Place } from "../place.js";
import { requireGroup } from "../place.js";
import { workCommand } from "../read.js";
import type { Entry, Run } from "./files.js";
import { requireRun } from "./files.js";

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

function question(root: string, { escalation_path, reason }: Entry): string {
  const asked = escalation_path && attempt(() => readJson(root, escalation_path, Escalation));
  return asked && !(asked instanceof PeaksError) ? asked.question : (reason ?? "");
}

export function statusOf({ root }: Place, run: Run): RunStatus {
  return {
    paused: run.state.paused,
    epoch: run.state.epoch,
    concurrency: run.state.concurrency_cap,
    queued: run.queue,
    inFlight: [...run.inFlight.keys()],
    completed: [...run.completed].map(([id, { status }]) => ({ id, status: status ?? "COMPLETE" })),
    blocked: [...run.blocked].map(([id, entry]) => ({
      id,
      reason: entry.reason ?? "",
      question: question(root, entry),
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
function hungWds(place: Place, run: Run, now: Date, thresholdSeconds = 1800): Hung[] {
  const features = findFeatures(place);
  return [...run.inFlight]
    .map(([id, { dispatched_at }]): Hung => {
      const since = features.get(id)?.lastActivity ?? Date.parse(dispatched_at ?? "");
      const idleSeconds = Number.isNaN(since) ? null : (now.getTime() - since) / 1000;
      return { id, featureSlug: featureSlug(place.slug, id), idleSeconds };
    })
    .filter(({ idleSeconds }) => idleSeconds === null || idleSeconds > thresholdSeconds)
    .map((hung) => ({ ...hung, idleSeconds: hung.idleSeconds && Math.round(hung.idleSeconds) }));
}

export function listHung(
  ctx: Context,
  group: string,
  thresholdSeconds?: number,
): Report<{ hung: Hung[] }> {
  const place = requireGroup(ctx.root, group);
  const hung = hungWds(place, requireRun(place), ctx.now(), thresholdSeconds);
  const requeue = hung.map(({ id }) => workCommand("orchestrator", "requeue", group, id));
  return { data: { hung }, nextActions: [...requeue, workCommand("run", group)] };
}
