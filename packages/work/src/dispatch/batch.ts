import { steps } from "@peaks/gates";
import { dispatchFolder } from "@peaks/requests";
import type { Context } from "@peaks/runtime-fs";
import {
  exists,
  FORMAT_VERSION,
  fileInfo,
  listFiles,
  PeaksError,
  readJson,
  updateJson,
} from "@peaks/runtime-fs";
import type { Session } from "@peaks/session";
import { currentSession, listSessions } from "@peaks/session";
import { fileStem } from "@peaks/text";
import * as v from "valibot";
import { startable } from "../graph/schedule.js";

const text = v.optional(v.string());

const Task = v.object({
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
  reason: text,
});

const Batch = v.object({ version: v.number(), batchId: v.string(), nodes: v.array(Task) });

/** One sub-agent's job, and what became of it. */
export type Task = v.InferOutput<typeof Task>;

export interface BatchRef {
  id: string;
  session: Session;
}

function batchPath({ id, session }: BatchRef): string {
  return `${dispatchFolder(session)}/${fileStem(id)}.json`;
}

export function readTasks(root: string, ref: BatchRef): Task[] {
  return readJson(root, batchPath(ref), Batch)?.nodes ?? [];
}

/** Lock, read, change, write. `change` edits the tasks in place. */
export async function changeTasks(
  root: string,
  ref: BatchRef,
  change: (tasks: Task[]) => void,
): Promise<Task[]> {
  let nodes: Task[] = [];
  await updateJson(root, batchPath(ref), Batch, (batch) => {
    nodes = batch?.nodes ?? [];
    change(nodes);
    return { version: FORMAT_VERSION, batchId: batch?.batchId ?? ref.id, nodes };
  });
  return nodes;
}

/** A session's batches, the one changed last first. */
export function batchesIn(root: string, session: Session): BatchRef[] {
  const changed = (ref: BatchRef): number => fileInfo(root, batchPath(ref))?.mtimeMs ?? 0;
  return listFiles(root, dispatchFolder(session))
    .filter((name) => name.endsWith(".json"))
    .map((name) => ({ id: name.slice(0, -".json".length), session }))
    .sort((a, b) => changed(b) - changed(a));
}

/** A batch by id, in the current session or else in any. With no id, the current session's latest. */
export function requireBatch(
  ctx: Context,
  { batchId, sessionId }: { batchId?: string; sessionId?: string },
): BatchRef {
  const current = [currentSession(ctx, sessionId) ?? []].flat();
  const sessions = sessionId ? current : [...current, ...listSessions(ctx.root).reverse()];
  const [found] =
    batchId === undefined
      ? current.flatMap((session) => batchesIn(ctx.root, session))
      : sessions
          .map((session) => ({ id: batchId, session }))
          .filter((ref) => exists(ctx.root, batchPath(ref)));
  if (found) return found;
  throw new PeaksError(
    "BATCH_NOT_FOUND",
    batchId ? `There is no batch ${batchId}.` : "This session has dispatched nothing.",
  );
}

/** Marks every task that may start now as running, and gives those. */
export function startFree(tasks: readonly Task[], at: string): Task[] {
  const ids = (status: Task["status"]): Set<string> =>
    new Set(tasks.filter((task) => task.status === status).map(({ id }) => id));
  const waiting = tasks.filter(({ status }) => status === "waiting");
  const free = startable(waiting, { done: ids("done"), running: ids("running") });
  for (const task of free) Object.assign(task, { status: "running", dispatchedAt: at });
  return free;
}
