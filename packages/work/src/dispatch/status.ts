import type { Gate, StepId } from "@peaks/gates";
import { atLeast } from "@peaks/gates";
import type { RequestRef } from "@peaks/requests";
import type { Context, Report } from "@peaks/runtime-fs";
import { orWarn } from "@peaks/runtime-fs";
import type { Session } from "@peaks/session";
import { commandLine } from "@peaks/text";
import type { Job } from "../jobs/job.js";
import { jobsWith, settled } from "../jobs/job.js";
import { changeJobs, readJobs } from "../jobs/store.js";
import { batchesIn, requireBatch } from "./batch.js";

export interface BatchStatus {
  batchId: string;
  complete: boolean;
  nodes: Omit<Job, "prompt">[];
}

function retryCommand(batchId: string): string {
  return commandLine("peaks", "sub-agent", "dispatch", "--retry", "--batch-id", batchId);
}

/** Every node of a batch, or of the session's latest, and what became of it. */
export function batchStatus(
  ctx: Context,
  options: { batchId?: string; sessionId?: string },
): Report<BatchStatus> {
  const batch = requireBatch(ctx, options);
  const nodes = [...readJobs(batch).jobs.values()].map(({ prompt: _, ...node }) => node);
  const complete = nodes.every(({ status }) => status === "done");
  const failed = nodes.some(({ status }) => status === "failed");
  return {
    data: { batchId: batch.id, complete, nodes },
    nextActions: failed ? [retryCommand(batch.id)] : [],
  };
}

/** For each step, the gate that judges what was written in it. */
const judgedAt: Record<StepId, Gate> = {
  prd: "prd",
  plan: "spec-locked",
  implement: "implemented",
  review: "qa-handoff",
  qa: "verdict-issued",
  handoff: "close",
  done: "close",
};

/** Marks as done each dispatch of a request whose step this gate has passed. */
export async function settleDispatches(
  ctx: Context,
  { id, session }: RequestRef,
  gate: Gate,
): Promise<void> {
  const isDue = ({ requestId, step = "done", settled }: Job): boolean =>
    requestId === id && !settled && atLeast(gate, judgedAt[step]);
  for (const batch of batchesIn(ctx.root, session)) {
    if (![...readJobs(batch).jobs.values()].some(isDue)) continue;
    await changeJobs(batch, ({ jobs }) => {
      for (const job of jobs.values()) {
        if (isDue(job)) jobs.set(job.id, settled(job, ctx.now().toISOString()));
      }
    });
  }
}

export interface Unreported extends Pick<Job, "role" | "requestId" | "dispatchedAt"> {
  batchId: string;
  node: string;
  /** Hands the batch's unreported nodes out again. */
  command: string;
}

/** A session's sub-agents that were sent off and never heard of. A damaged record is a warning. */
export function unreported(root: string, session: Session, warnings: string[]): Unreported[] {
  return batchesIn(root, session).flatMap((batch) => {
    const running = orWarn(warnings, () => jobsWith(readJobs(batch), "running")) ?? [];
    return running.map(({ id, role, requestId, dispatchedAt }) => ({
      batchId: batch.id,
      node: id,
      role,
      requestId,
      dispatchedAt,
      command: retryCommand(batch.id),
    }));
  });
}
