import { stopRuns } from "@peaks/checks";
import type { RepairStatus } from "@peaks/gates";
import { actions, repairStatus } from "@peaks/gates";
import type { RequestType } from "@peaks/gates/documents";
import { baseSince, readTree, requireCommit } from "@peaks/git";
import { ledgerPath, requireRequest, restore, type Subject, type Target } from "@peaks/requests";
import type { Context, Report } from "@peaks/runtime-fs";
import type { Action } from "@peaks/text";
import { amend } from "../apply.js";
import { tellLinks, withAdditions } from "../links.js";
import { load } from "../load.js";
import { type StepData, stepOf } from "../step.js";

interface Reasoned {
  rid: string;
  reason: string;
  sessionId?: string;
}

/** The request that the user has named, put back first if it is only in the safety copy. */
async function loadNamed(ctx: Context, target: Target): Promise<Subject> {
  return load(ctx, await restore(ctx.root, requireRequest(ctx, target)));
}

const nextFor = (id: string): Action[] => [actions.next(id)];

/** Marks a request as deferred. Its files stay. */
export async function abandon(
  ctx: Context,
  options: Reasoned,
): Promise<Report<StepData & { state: "deferred" }>> {
  const before = await loadNamed(ctx, options);
  const after = await amend(ctx, before, { to: "abandon", reason: options.reason }, "be abandoned");
  await stopRuns(ctx, ledgerPath(after.request));
  const additions = await tellLinks(ctx, (link) =>
    link.ended?.(ctx, { ...after, outcome: "abandoned" }),
  );
  const step = await stepOf(ctx, after, options.sessionId, true);
  return withAdditions(
    { data: { requestId: after.request.id, state: "deferred", step } },
    additions,
  );
}

/** Changes a request's type, and with it the gates that it must pass. */
export async function retype(
  ctx: Context,
  { type, reason, ...target }: Reasoned & { type: RequestType },
): Promise<Report<{ requestId: string; requestType: RequestType; previousType: RequestType }>> {
  const before = await load(ctx, requireRequest(ctx, target));
  const { id, state } = before.request;
  await amend(ctx, before, { to: "retype", type, reason }, `become a ${type}`);
  return {
    data: { requestId: id, requestType: type, previousType: state.type },
    nextActions: nextFor(id),
  };
}

/** Counts a request's changes afresh: all that came after a commit is its own. The checks that it began with stay. */
export async function rebase(
  ctx: Context,
  options: Reasoned & { baseRef: string },
): Promise<Report<{ requestId: string; base: string }>> {
  const before = await load(ctx, requireRequest(ctx, options));
  const { id } = before.request;
  const tree = before.tree ?? readTree(ctx);
  const commit = requireCommit(ctx, options.baseRef);
  const base = baseSince(tree, commit);
  const intent = { to: "rebase", base, commit, reason: options.reason } as const;
  await amend(ctx, await amend(ctx, before, intent, "be rebased"), { to: "look" });
  return { data: { requestId: id, base: commit }, nextActions: nextFor(id) };
}

/** Sets a handoff aside and grants one more repair cycle. Only the user may decide this. */
export async function reopen(
  ctx: Context,
  { reason, confirm, ...target }: Reasoned & { confirm?: boolean },
): Promise<Report<RepairStatus & { requestId: string; setAside: string[] }>> {
  const intent = { to: "reopen", reason, confirm, granted: 1 } as const;
  const before = await loadNamed(ctx, target);
  const { request, setAside } = await amend(ctx, before, intent, "be reopened");
  return {
    data: { requestId: request.id, setAside, ...repairStatus(request) },
    nextActions: nextFor(request.id),
  };
}
