import { atLeast, type Gate, type StepId } from "@peaks/gates";
import { dispatchFolder, type RequestRef } from "@peaks/requests";
import {
  type Context,
  exists,
  FORMAT_VERSION,
  fileInfo,
  listFiles,
  orWarn,
  PeaksError,
  type Report,
  readJson,
  withLock,
  writeJson,
} from "@peaks/runtime-fs";
import { currentSession, listSessions, type Session } from "@peaks/session";
import { type Action, action, fileStem, sortBy } from "@peaks/text";
import * as v from "valibot";
import { Job, type Jobs, jobsById, settled } from "../jobs/job.js";

/** The jobs of one dispatch, or of several that were given the same batch id. */
export interface BatchRef {
  root: string;
  id: string;
  session: Session;
}

const BatchFile = v.object({ version: v.number(), batchId: v.string(), nodes: v.array(Job) });

const recordPath = ({ session, id }: BatchRef): string =>
  `${dispatchFolder(session)}/${fileStem(id)}.json`;

const readBatch = (ref: BatchRef): Job[] =>
  readJson(ref.root, recordPath(ref), BatchFile)?.nodes ?? [];

/** Lock, read, let `change` edit the jobs, write. Gives what `change` gave. */
export function changeBatch<T>(ref: BatchRef, change: (jobs: Jobs) => T): Promise<T> {
  const [{ root }, path] = [ref, recordPath(ref)];
  return withLock(root, path, () => {
    const { batchId = ref.id, nodes } = readJson(root, path, BatchFile) ?? {};
    const jobs = jobsById(nodes);
    const result = change(jobs);
    writeJson(root, path, { version: FORMAT_VERSION, batchId, nodes: [...jobs.values()] });
    return result;
  });
}

export interface BatchChoice {
  batchId?: string;
  sessionId?: string;
}

/** A session's batches, the one changed last first. */
export function batchesIn(root: string, session: Session): BatchRef[] {
  const batches = listFiles(root, dispatchFolder(session))
    .filter((name) => name.endsWith(".json"))
    .map((name) => ({ root, id: name.slice(0, -".json".length), session }));
  return sortBy(batches, (ref) => -(fileInfo(root, recordPath(ref))?.mtimeMs ?? 0));
}

/** A batch by id, in the current session or else in any. With no id, the current session's latest. */
export function requireBatch(ctx: Context, { batchId, sessionId }: BatchChoice): BatchRef {
  const current = [currentSession(ctx, sessionId) ?? []].flat();
  const sessions = sessionId ? current : [...current, ...listSessions(ctx.root).reverse()];
  const [found] =
    batchId === undefined
      ? current.flatMap((session) => batchesIn(ctx.root, session))
      : sessions
          .map((session) => ({ root: ctx.root, id: batchId, session }))
          .filter((ref) => exists(ctx.root, recordPath(ref)));
  if (found) return found;
  const message = batchId
    ? `There is no batch ${batchId}.`
    : "This session has dispatched nothing.";
  throw new PeaksError("BATCH_NOT_FOUND", message);
}

export interface BatchStatus {
  batchId: string;
  complete: boolean;
  nodes: Omit<Job, "prompt">[];
}

function retryCommand(batchId: string): Action {
  return action("peaks sub-agent dispatch", "--retry", "--batch-id", batchId);
}

/** Every node of a batch, or of the session's latest, and what became of it. */
export function batchStatus(ctx: Context, options: BatchChoice): Report<BatchStatus> {
  const batch = requireBatch(ctx, options);
  const nodes = readBatch(batch).map(({ prompt: _, ...node }) => node);
  const complete = nodes.every(({ status }) => status === "done");
  const failed = nodes.some(({ status }) => status === "failed");
  const nextActions = failed ? [retryCommand(batch.id)] : [];
  return { data: { batchId: batch.id, complete, nodes }, nextActions };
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
  const at = ctx.now().toISOString();
  for (const batch of batchesIn(ctx.root, session)) {
    if (!readBatch(batch).some(isDue)) continue;
    await changeBatch(batch, (jobs) => {
      for (const job of jobs.values()) if (isDue(job)) jobs.set(job.id, settled(job, at));
    });
  }
}

export interface Unreported extends Pick<Job, "role" | "requestId" | "dispatchedAt"> {
  batchId: string;
  node: string;
  /** Hands the batch's unreported nodes out again. */
  command: Action;
}

/** A session's sub-agents that were sent off and never heard of. A damaged record is a warning. */
export function unreported(root: string, session: Session, warnings: string[]): Unreported[] {
  return batchesIn(root, session).flatMap((batch) => {
    const jobs = orWarn(warnings, () => readBatch(batch)) ?? [];
    const running = jobs.filter(({ status }) => status === "running");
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
