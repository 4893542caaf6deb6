import type { Moves, Problem, RepairStatus } from "@peaks/gates";
import {
  currentStep,
  issuedVerdict,
  nextCommand,
  objectionsDroppedBy,
  repairStatus,
} from "@peaks/gates";
import type { RequestType } from "@peaks/gates/documents";
import { isLight, roles, withPartsFor } from "@peaks/gates/documents";
import { requireWorkTree, resolveCommit } from "@peaks/git";
import type { Request } from "@peaks/requests";
import { findHandoff, keepTree, requireRequest, writeProof } from "@peaks/requests";
import type { Context, Report } from "@peaks/runtime-fs";
import { editText, move, PeaksError } from "@peaks/runtime-fs";
import { adoptVerdict, reopenCommand } from "../cycle.js";
import { refusal } from "../gate/refusal.js";
import { load, withRequest } from "../load.js";
import { addEvent, applyMoves, editRole } from "../moves.js";
import { policyAtBase } from "../policy.js";
import { writeSkeletons } from "../step.js";
import { refuseAbandoned, refuseClosed } from "./abandon.js";

interface Amendment {
  rid: string;
  reason: string;
  sessionId?: string;
}

type Reopening = Amendment & { confirm?: boolean };

/** Saves the proof, and puts a note, and any new type, in each of the request's documents. */
function note(ctx: Context, request: Request, text: string, type?: RequestType): void {
  const at = ctx.now().toISOString();
  addEvent(request, "note", text, at);
  writeProof(ctx.root, request, request.proof);
  for (const role of roles)
    if (request.documents[role]) editRole(ctx, request, role, { at, type, note: text });
}

/** Changes a request's type, and with it the gates that it must pass. */
export async function retype(
  ctx: Context,
  options: Amendment & { type: RequestType },
): Promise<Report<{ requestId: string; requestType: RequestType; previousType: RequestType }>> {
  const { type, reason } = options;
  const ref = requireRequest(ctx, options);
  const previousType = await withRequest(ctx, ref, (request) => {
    refuseClosed(request);
    refuseAbandoned(request);
    const dropped = objectionsDroppedBy(type, request);
    if (dropped.length > 0)
      throw refusal(`${request.id} cannot become a ${type}`, dropped, nextCommand(request.id));
    request.proof.type = type;
    note(ctx, request, `retyped from ${request.type} to ${type}: ${reason}`, type);
    const { prd } = request.documents;
    if (prd) editText(ctx.root, prd.path, (text) => text && withPartsFor(type, text));
    // A docs or chore request skipped the PRD, which is still to be written and agreed on.
    if (prd && isLight(request.type) && !isLight(type)) {
      request.proof.reached &&= "none";
      applyMoves(ctx, request, { prd: "draft" });
    }
    return request.type;
  });
  const { request, code } = await load(ctx, ref);
  const step = currentStep(request, code);
  await withRequest(ctx, ref, (current) => writeSkeletons(ctx, current, step));
  return {
    data: { requestId: ref.id, requestType: type, previousType },
    nextActions: [nextCommand(ref.id)],
  };
}

/** Moves the commit that a request's changes are counted from. The checks that it began with stay. */
export async function rebase(
  ctx: Context,
  options: Amendment & { baseRef: string },
): Promise<Report<{ requestId: string; base: string }>> {
  const loaded = await load(ctx, requireRequest(ctx, options));
  requireWorkTree(ctx);
  const commit = resolveCommit(ctx, options.baseRef);
  if (!commit)
    throw new PeaksError("INVALID_REF", `${options.baseRef} is not a commit in this repository.`);
  const policy = policyAtBase(ctx, loaded);
  await withRequest(ctx, loaded.request, (request) => {
    refuseClosed(request);
    refuseAbandoned(request);
    Object.assign(request.proof, { policy, base: keepTree(request.proof, { commit, files: {} }) });
    note(ctx, request, `rebased onto ${commit.slice(0, 12)}: ${options.reason}`);
  });
  return {
    data: { requestId: loaded.request.id, base: commit },
    nextActions: [nextCommand(loaded.request.id)],
  };
}

/** Where the roles go back to when a close is undone. */
function reopenMoves({ type, proof }: Request): Moves {
  return proof.closed ? { rd: isLight(type) ? "spec-locked" : "qa-handoff", sc: "draft" } : {};
}

/** Refuses a reopening that has nothing to undo, or that the user has not agreed to. */
function refuseReopening(root: string, request: Request, options: Reopening): void {
  const { id, proof } = request;
  const refuse = (problem: Problem, retry: string): never => {
    throw refusal(`${id} cannot be reopened`, [problem], retry);
  };
  if (!proof.closed && !findHandoff(root, request)) {
    refuseAbandoned(request);
    const stopped = issuedVerdict(request)?.decision === "block" || repairStatus(request).atCap;
    const message = "It is still open, with repair cycles left.";
    if (!stopped) refuse({ code: "OUT_OF_ORDER", message }, nextCommand(id));
  }
  if (!options.confirm) {
    const message = "Reopening is the user's decision. Add --confirm once they agree.";
    refuse({ code: "CONFIRMATION_REQUIRED", message }, reopenCommand(id, options.reason));
  }
}

/** Renames every file that counts as the request's handoff, and gives their new paths. */
function setHandoffsAside(ctx: Context, request: Request): string[] {
  const setAside: string[] = [];
  for (let path = findHandoff(ctx.root, request); path; path = findHandoff(ctx.root, request)) {
    const aside = path.replace(/\.md$/, `.set-aside-${ctx.now().getTime()}.md`);
    if (move(ctx.root, path, aside)) setAside.push(aside);
  }
  return setAside;
}

/** Sets a handoff aside and grants one more repair cycle. Only the user may decide this. */
export async function reopen(
  ctx: Context,
  options: Reopening,
  granted = 1,
): Promise<Report<RepairStatus & { requestId: string; setAside: string[] }>> {
  const ref = requireRequest(ctx, options);
  const data = await withRequest(ctx, ref, (request) => {
    refuseReopening(ctx.root, request, options);
    const verdict = issuedVerdict(request);
    const { cycleCount, maxCycles } = repairStatus(request);
    const setAside = setHandoffsAside(ctx, request);
    // The close is undone last, so that a reopening which is cut short can be run again.
    applyMoves(ctx, request, reopenMoves(request));
    if (verdict?.decision === "block")
      adoptVerdict(request, { ...verdict, verdict: "return-to-rd" });
    request.proof.closed = undefined;
    // More cycles may have been used than a limit that was lowered since allows.
    request.proof.extraCycles += granted + Math.max(0, cycleCount - maxCycles);
    note(ctx, request, `reopened: ${options.reason}`);
    return { requestId: ref.id, setAside, ...repairStatus(request) };
  });
  return { data, nextActions: [nextCommand(ref.id)] };
}
