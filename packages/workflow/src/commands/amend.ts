import { isLight, type RequestType, roles, withPartsFor } from "@peaks/artifacts";
import {
  currentStep,
  issuedVerdict,
  type Moves,
  objectionsDroppedBy,
  type RepairStatus,
  repairStatus,
} from "@peaks/gates";
import { requireWorkTree, resolveCommit } from "@peaks/git";
import { findHandoff, keepTree, type Request, requireRequest, writeProof } from "@peaks/requests";
import {
  type Context,
  commandLine,
  editText,
  move,
  PeaksError,
  type Report,
} from "@peaks/runtime-fs";
import { adoptVerdict, reopenCommand } from "../cycle.js";
import { refusal } from "../gate/refusal.js";
import { load, withRequest } from "../load.js";
import { addEvent, applyMoves, editRole } from "../moves.js";
import { policyAtBase } from "../policy.js";
import { writeSkeletons } from "../step.js";
import { refuseClosed } from "./abandon.js";

interface Amendment {
  rid: string;
  reason: string;
  sessionId?: string;
}

function nextCommand(id: string): string[] {
  return [commandLine("peaks", "next", "--rid", id)];
}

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
    const dropped = objectionsDroppedBy(type, request);
    if (dropped.length > 0)
      throw refusal(`${request.id} cannot become a ${type}`, dropped, nextCommand(request.id)[0]);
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
  const { request, code } = await load(ctx, { id: ref.id, session: ref.session, paths: ref.paths });
  const step = currentStep(request, code);
  await withRequest(ctx, ref, (current) => writeSkeletons(ctx, current, step));
  return {
    data: { requestId: ref.id, requestType: type, previousType },
    nextActions: nextCommand(ref.id),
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
    Object.assign(request.proof, { policy, base: keepTree(request.proof, { commit, files: {} }) });
    note(ctx, request, `rebased onto ${commit.slice(0, 12)}: ${options.reason}`);
  });
  return {
    data: { requestId: loaded.request.id, base: commit },
    nextActions: nextCommand(loaded.request.id),
  };
}

/** Where the roles go back to when a close is undone. */
function reopenMoves({ type, proof }: Request): Moves {
  return proof.closed ? { rd: isLight(type) ? "spec-locked" : "qa-handoff", sc: "draft" } : {};
}

/** Sets a handoff aside and grants one more repair cycle. Only the user may decide this. */
export async function reopen(
  ctx: Context,
  options: Amendment & { confirm?: boolean },
  granted = 1,
): Promise<Report<RepairStatus & { requestId: string; setAside: string[] }>> {
  const ref = requireRequest(ctx, options);
  const data = await withRequest(ctx, ref, (request) => {
    const { id, proof } = request;
    const verdict = issuedVerdict(request);
    if (
      !proof.closed &&
      !findHandoff(ctx.root, request) &&
      verdict?.decision !== "block" &&
      !repairStatus(request).atCap
    ) {
      throw refusal(
        `${id} cannot be reopened`,
        [{ code: "OUT_OF_ORDER", message: "It is still open, with repair cycles left." }],
        nextCommand(id)[0],
      );
    }
    if (!options.confirm) {
      const message = "Reopening is the user's decision. Add --confirm once they agree.";
      throw refusal(
        `${id} cannot be reopened`,
        [{ code: "CONFIRMATION_REQUIRED", message }],
        reopenCommand(id, options.reason),
      );
    }
    const setAside: string[] = [];
    for (let path = findHandoff(ctx.root, request); path; path = findHandoff(ctx.root, request)) {
      const aside = path.replace(/\.md$/, `.set-aside-${ctx.now().getTime()}.md`);
      if (move(ctx.root, path, aside)) setAside.push(aside);
    }
    // The close is undone last, so that a reopening which is cut short can be run again.
    applyMoves(ctx, request, reopenMoves(request));
    if (verdict?.decision === "block")
      adoptVerdict(request, { ...verdict, verdict: "return-to-rd" });
    Object.assign(proof, { closed: undefined, extraCycles: proof.extraCycles + granted });
    note(ctx, request, `reopened: ${options.reason}`);
    return { requestId: id, setAside, ...repairStatus(request) };
  });
  return { data, nextActions: nextCommand(ref.id) };
}
