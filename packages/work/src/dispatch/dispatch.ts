import { currentStep } from "@peaks/gates";
import type { RequestRef, Subject } from "@peaks/requests";
import { findRequest, readSubject, refuseCopy, requireRequest } from "@peaks/requests";
import type { Context, Report } from "@peaks/runtime-fs";
import { attempt, PeaksError, parseId, refuseCaseClash, relativePath } from "@peaks/runtime-fs";
import { currentSession, openSession } from "@peaks/session";
import { commandLine, nameSome, redact } from "@peaks/text";
import type { BatchRef, Task } from "./batch.js";
import { batchesIn, changeTasks, requireBatch, startFree } from "./batch.js";
import type { DagNode } from "./dag.js";
import { checkedNodes, readDag } from "./dag.js";
import { toolCallFor } from "./prompt.js";
import type { ToolCall } from "./tool-call.js";

export interface DispatchOptions {
  /** One sub-agent: its role and its task. */
  role?: string;
  prompt?: string;
  /** Or the file of a DAG. */
  fromDag?: string;
  /** Or, with `batchId`, that batch's failed nodes again, or else its unreported ones. */
  retry?: boolean;
  requestId?: string;
  batchId?: string;
  sessionId?: string;
}

export interface Dispatched {
  batchId: string;
  dispatchCount: number;
  /** The ids of the nodes to start, in the order of their calls. */
  nodes: string[];
  /** `toolCall` for a role, `toolCalls` otherwise. */
  toolCall?: ToolCall;
  toolCalls?: ToolCall[];
}

async function handOut(
  ctx: Context,
  batch: BatchRef,
  tasks: readonly Task[],
): Promise<Report<Dispatched>> {
  const subjects = new Map<string | undefined, Subject>();
  for (const id of new Set(tasks.map(({ requestId }) => requestId))) {
    const ref = id && findRequest(ctx, id, batch.session.id);
    if (ref) subjects.set(id, await readSubject(ctx, ref));
  }
  const toolCalls = tasks.map((task) =>
    toolCallFor(ctx, batch, task, subjects.get(task.requestId)),
  );
  const nodes = tasks.map(({ id }) => id);
  return {
    data: { batchId: batch.id, dispatchCount: tasks.length, nodes, toolCalls },
    nextActions: nodes.map((id) =>
      commandLine("peaks", "sub-agent", "done", id, "--batch-id", batch.id),
    ),
  };
}

/** The request meant. A dispatch needs none, so it is no fault if this window has none open. */
function chooseRequest(ctx: Context, rid?: string, sessionId?: string): RequestRef | undefined {
  const found = attempt(() => requireRequest(ctx, { rid, sessionId }));
  if (!(found instanceof PeaksError)) return found;
  if (found.code === "NO_OPEN_REQUEST" || found.code === "RESUME_REQUIRED") return undefined;
  if (found.code !== "AMBIGUOUS_REQUEST") throw found;
  throw new PeaksError(found.code, found.message.replace("--rid", "--request-id"), {
    data: found.data,
  });
}

/** Adds a task. One of that id stays, with its result, unless it failed or belongs to earlier work. */
function admit(tasks: Task[], task: Task): void {
  const at = tasks.findIndex(({ id }) => id === task.id);
  const old = tasks[at];
  if (!old) tasks.push(task);
  else if (
    old.status === "waiting" ||
    old.status === "failed" ||
    old.settled ||
    old.requestId !== task.requestId
  ) {
    tasks[at] = task;
  }
}

/** A name that no current task of the batch has. */
function freeName(tasks: readonly Task[], role: string): string {
  for (let number = 1; ; number++) {
    const name = number === 1 ? role : `${role}-${number}`;
    if (!tasks.some(({ id, status, settled }) => id === name && status !== "failed" && !settled))
      return name;
  }
}

async function retry(ctx: Context, options: DispatchOptions): Promise<Report<Dispatched>> {
  const batch = requireBatch(ctx, options);
  let started: Task[] = [];
  await changeTasks(ctx.root, batch, (tasks) => {
    // Beside a failure, the running ones are likely to be alive and must not be doubled.
    const due = tasks.some(({ status }) => status === "failed") ? "failed" : "running";
    for (const task of tasks.filter(({ status }) => status === due)) {
      Object.assign(task, { status: "waiting", reason: undefined, finishedAt: undefined });
    }
    started = startFree(tasks, ctx.now().toISOString());
  });
  return handOut(ctx, batch, started);
}

/** Records sub-agent work, and gives the calls for all of it that can start now. It starts no agent. */
export async function dispatch(
  ctx: Context,
  options: DispatchOptions,
): Promise<Report<Dispatched>> {
  const { role, prompt, fromDag, sessionId } = options;
  if ([role, fromDag, options.retry].filter(Boolean).length !== 1 || (role && !prompt?.trim())) {
    throw new PeaksError("USAGE", "Give a role with --prompt, or --from-dag, or --retry.", {
      nextActions: ["peaks sub-agent dispatch --help"],
    });
  }
  if (options.retry) return retry(ctx, options);
  const dag = fromDag ? readDag(ctx.root, relativePath(ctx.root, fromDag)) : undefined;
  const nodes = dag ? checkedNodes(dag) : [];
  const ref = chooseRequest(ctx, options.requestId ?? dag?.rid, sessionId);
  if (ref) refuseCopy(ref);
  const subject = ref && !dag?.step ? await readSubject(ctx, ref) : undefined;
  const step = dag?.step ?? (subject && currentStep(subject.request, subject.code));
  const session =
    ref?.session ?? currentSession(ctx, sessionId) ?? (await openSession(ctx)).session;
  const id = parseId(
    options.batchId ?? `batch-${Math.random().toString(16).slice(2, 8)}`,
    "batch id",
  );
  refuseCaseClash(
    id,
    batchesIn(ctx.root, session).map((other) => other.id),
  );

  const task = (node: DagNode): Task => ({
    ...node,
    needs: [...node.needs],
    label: node.label && redact(node.label),
    prompt: node.prompt && redact(node.prompt),
    ...{ requestId: ref?.id, step, status: "waiting" },
  });
  let started: Task[] = [];
  await changeTasks(ctx.root, { id, session }, (tasks) => {
    const single = role ? [{ id: freeName(tasks, role), role, prompt, needs: [] }] : [];
    for (const node of [...nodes, ...single]) admit(tasks, task(node));
    started = startFree(tasks, ctx.now().toISOString());
  });
  const report = await handOut(ctx, { id, session }, started);
  const { toolCalls, ...rest } = report.data;
  return role ? { ...report, data: { ...rest, toolCall: toolCalls?.at(-1) } } : report;
}

/** Records a sub-agent's result, and hands out the nodes that it frees. A failure frees none. */
export async function reportDone(
  ctx: Context,
  options: { node: string; batchId: string; failed?: string; sessionId?: string },
): Promise<Report<Dispatched & { node: string; status: Task["status"]; freed: string[] }>> {
  const { node, failed } = options;
  const batch = requireBatch(ctx, options);
  const nextActions = [commandLine("peaks", "sub-agent", "status", "--batch-id", batch.id)];
  const [at, status] = [ctx.now().toISOString(), failed === undefined ? "done" : "failed"] as const;
  let started: Task[] = [];
  await changeTasks(ctx.root, batch, (tasks) => {
    const task = tasks.find(({ id }) => id === node);
    if (!task) {
      const message = `Batch ${batch.id} has no node ${node}, only ${nameSome(tasks.map(({ id }) => id))}.`;
      throw new PeaksError("NODE_NOT_FOUND", message, { nextActions });
    }
    if (task.status === "waiting") {
      const message = `${node} has not been dispatched: it waits for ${nameSome(task.needs)}.`;
      throw new PeaksError("OUT_OF_ORDER", message, { nextActions });
    }
    if (!task.settled)
      Object.assign(task, { status, finishedAt: at, reason: failed && redact(failed) });
    started = startFree(tasks, at);
  });
  const { data, nextActions: reports } = await handOut(ctx, batch, started);
  return {
    data: { ...data, node, status, freed: data.nodes },
    nextActions: status === "failed" ? nextActions : reports,
  };
}
