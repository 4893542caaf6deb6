import { currentStep } from "@peaks/gates";
import type { Request, RequestRef } from "@peaks/requests";
import { findRequest, readSubject, refuseCopy, requireRequest } from "@peaks/requests";
import type { Context, Report } from "@peaks/runtime-fs";
import { attempt, PeaksError, parseId, relativePath, requirePortableId } from "@peaks/runtime-fs";
import { currentSession, openSession } from "@peaks/session";
import { action, nameSome, redact } from "@peaks/text";
import * as v from "valibot";
import { idsOf } from "../format/terms.js";
import { answered, type Job, type Jobs, jobsWith, reset, sent } from "../jobs/job.js";
import { type BatchChoice, type BatchRef, batchesIn, changeBatch, requireBatch } from "./batch.js";
import { checkedNodes, type DagNode, readDag } from "./dag.js";
import { type ToolCall, toolCallFor } from "./prompt.js";

export interface DispatchOptions extends BatchChoice {
  /** One sub-agent: its role and its task. */
  role?: string;
  prompt?: string;
  /** Or the file of a DAG. */
  fromDag?: string;
  /** Or, with `batchId`, that batch's failed nodes again, or else its unreported ones. */
  retry?: boolean;
  requestId?: string;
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

/** Changes a batch, and gives the calls for every job that can start afterwards. */
async function handOut(
  ctx: Context,
  batch: BatchRef,
  change: (jobs: Jobs, at: string) => void,
): Promise<Report<Dispatched>> {
  const { session } = batch;
  const started = await changeBatch(batch, (jobs) => {
    const at = ctx.now().toISOString();
    change(jobs, at);
    const done = new Set(idsOf(jobsWith(jobs, "done")));
    const free = jobsWith(jobs, "waiting").filter(({ needs }) => needs.every((id) => done.has(id)));
    for (const job of free) jobs.set(job.id, sent(job, at));
    return free;
  });
  const requests = new Map<string | undefined, Request>();
  for (const id of new Set(started.map(({ requestId }) => requestId))) {
    const ref = id && findRequest(ctx, id, session.id);
    if (ref) requests.set(id, (await readSubject(ctx, ref)).request);
  }
  const toolCalls = started.map((job) =>
    toolCallFor(ctx, session, job, requests.get(job.requestId)),
  );
  const nodes = idsOf(started);
  const report = (id: string) => action("peaks sub-agent done", id, "--batch-id", batch.id);
  const data = { batchId: batch.id, dispatchCount: nodes.length, nodes, toolCalls };
  return { data, nextActions: nodes.map(report) };
}

/** The request that the sub-agents work for, if any: a dispatch can do without one. */
function chooseRequest(ctx: Context, rid?: string, sessionId?: string): RequestRef | undefined {
  const found = attempt(() => requireRequest(ctx, { rid, sessionId }));
  if (!(found instanceof PeaksError)) return found;
  if (found.code === "NO_OPEN_REQUEST" || found.code === "RESUME_REQUIRED") return undefined;
  if (found.code !== "AMBIGUOUS_REQUEST") throw found;
  // Here the flag has another name.
  const data = v.parse(v.object({ requestIds: v.array(v.string()) }), found.data);
  const message = `Several requests are open: ${nameSome(data.requestIds)}. Choose one with --request-id.`;
  throw new PeaksError(found.code, message, { data });
}

/** Whether a job gives way to a new one with its id: it has not begun, has failed or is settled. */
function isReplaceable(job: Job | undefined): boolean {
  return !job || job.status === "waiting" || job.status === "failed" || job.settled === true;
}

/** `qa`, or `qa-2` and so on if the batch has a current job of that name. */
function freeName(jobs: Jobs, role: string): string {
  for (let number = 1; ; number++) {
    const name = number === 1 ? role : `${role}-${number}`;
    const job = jobs.get(name);
    if (job?.status !== "waiting" && isReplaceable(job)) return name;
  }
}

/** Resets the failed jobs. Running ones may well be alive, so they are reset only if none failed. */
function retry(jobs: Jobs): void {
  const failed = jobsWith(jobs, "failed");
  const due = failed.length > 0 ? failed : jobsWith(jobs, "running");
  for (const job of due) jobs.set(job.id, reset(job));
}

/** Records sub-agent work, and gives the calls for all of it that can start now. It starts no agent. */
export async function dispatch(
  ctx: Context,
  options: DispatchOptions,
): Promise<Report<Dispatched>> {
  const { role, prompt, fromDag, sessionId } = options;
  if ([role, fromDag, options.retry].filter(Boolean).length !== 1 || (role && !prompt?.trim())) {
    throw new PeaksError("USAGE", "Give a role with --prompt, or --from-dag, or --retry.", {
      nextActions: [action("peaks sub-agent dispatch", "--help")],
    });
  }
  if (options.retry) return handOut(ctx, requireBatch(ctx, options), retry);
  const dag = fromDag ? readDag(ctx.root, relativePath(ctx.root, fromDag)) : undefined;
  const nodes = dag ? checkedNodes(dag) : [];
  const ref = chooseRequest(ctx, options.requestId ?? dag?.rid, sessionId);
  if (ref) refuseCopy(ref);
  const subject = ref && !dag?.step ? await readSubject(ctx, ref) : undefined;
  const step = dag?.step ?? (subject && currentStep(subject.request, subject.code));
  const session =
    ref?.session ?? currentSession(ctx, sessionId) ?? (await openSession(ctx)).session;
  const randomId = `batch-${Math.random().toString(16).slice(2, 8)}`;
  const id = parseId(options.batchId ?? randomId, "batch id");
  requirePortableId(id, idsOf(batchesIn(ctx.root, session)));

  const report = await handOut(ctx, { root: ctx.root, id, session }, (jobs) => {
    const single: DagNode[] = role ? [{ id: freeName(jobs, role), role, prompt, needs: [] }] : [];
    for (const node of [...nodes, ...single]) {
      const old = jobs.get(node.id);
      if (!isReplaceable(old) && old?.requestId === ref?.id) continue;
      jobs.set(node.id, {
        ...node,
        needs: [...node.needs],
        label: node.label && redact(node.label),
        prompt: node.prompt && redact(node.prompt),
        requestId: ref?.id,
        step,
        status: "waiting",
      });
    }
  });
  const { toolCalls, ...rest } = report.data;
  return role ? { ...report, data: { ...rest, toolCall: toolCalls?.at(-1) } } : report;
}

/** Records a sub-agent's result, and hands out the nodes that it frees. A failure frees none. */
export async function reportDone(
  ctx: Context,
  options: { node: string; batchId: string; failed?: string; sessionId?: string },
): Promise<Report<Dispatched & { node: string; status: Job["status"]; freed: string[] }>> {
  const { node, failed } = options;
  const batch = requireBatch(ctx, options);
  const nextActions = [action("peaks sub-agent status", "--batch-id", batch.id)];
  const status = failed === undefined ? "done" : "failed";
  const { data, nextActions: reports } = await handOut(ctx, batch, (jobs, at) => {
    const job = jobs.get(node);
    if (!job) {
      const message = `Batch ${batch.id} has no node ${node}, only ${nameSome([...jobs.keys()])}.`;
      throw new PeaksError("NODE_NOT_FOUND", message, { nextActions });
    }
    if (job.status === "waiting") {
      const message = `${node} has not been dispatched: it waits for ${nameSome(job.needs)}.`;
      throw new PeaksError("OUT_OF_ORDER", message, { nextActions });
    }
    if (!job.settled) jobs.set(node, answered(job, { failure: failed }, at));
  });
  return {
    data: { ...data, node, status, freed: data.nodes },
    nextActions: status === "failed" ? nextActions : reports,
  };
}
