import type { Gate, StepId } from "@peaks/gates";
import { atLeast } from "@peaks/gates";
import type { RequestRef } from "@peaks/requests";
import type { Context, Report } from "@peaks/runtime-fs";
import { attempt, PeaksError } from "@peaks/runtime-fs";
import type { Session } from "@peaks/session";
import { commandLine } from "@peaks/text";
import type { Task } from "./batch.js";
import { batchesIn, changeTasks, readTasks, requireBatch } from "./batch.js";

export interface BatchStatus {
  batchId: string;
  complete: boolean;
  nodes: Omit<Task, "prompt">[];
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
  const nodes = readTasks(ctx.root, batch).map(({ prompt: _, ...node }) => node);
  const complete = nodes.every(({ status }) => status === "done");
  const failed = nodes.some(({ status }) => status === "failed");
  return {
    data: { batchId: batch.id, complete, nodes },
    nextActions: failed ? [retryCommand(batch.id)] : [],
  };
}

/** The gate that has seen a step's work. */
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
  const isDue = ({ requestId, step = "done", settled }: Task): boolean =>
    requestId === id && !settled && atLeast(gate, judgedAt[step]);
  for (const batch of batchesIn(ctx.root, session)) {
    if (!readTasks(ctx.root, batch).some(isDue)) continue;
    await changeTasks(ctx.root, batch, (tasks) => {
      for (const task of tasks.filter(isDue)) {
        task.finishedAt ??= ctx.now().toISOString();
        Object.assign(task, { status: "done", settled: true });
      }
    });
  }
}

export interface Unreported extends Pick<Task, "role" | "requestId" | "dispatchedAt"> {
  batchId: string;
  node: string;
  /** Hands the batch's unreported nodes out again. */
  command: string;
}

/** A session's sub-agents that were sent off and never heard of. A damaged record is a warning. */
export function unreported(root: string, session: Session, warnings: string[]): Unreported[] {
  return batchesIn(root, session).flatMap((batch) => {
    const tasks = attempt(() => readTasks(root, batch));
    if (tasks instanceof PeaksError) warnings.push(tasks.message);
    return (tasks instanceof PeaksError ? [] : tasks)
      .filter(({ status }) => status === "running")
      .map(({ id, role, requestId, dispatchedAt }) => ({
        batchId: batch.id,
        node: id,
        role,
        requestId,
        dispatchedAt,
        command: retryCommand(batch.id),
      }));
  });
}
