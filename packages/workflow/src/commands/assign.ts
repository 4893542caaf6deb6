import { workingFiles } from "@peaks/checks";
import { atLeast, isStopped } from "@peaks/gates";
import type { Snapshot } from "@peaks/git";
import type { Request, RequestRef } from "@peaks/requests";
import { hasEnded, isAbandoned, writeProof } from "@peaks/requests";
import type { Context } from "@peaks/runtime-fs";
import { move } from "@peaks/runtime-fs";
import { setBase, takeBase } from "../create.js";
import { reread, withRequest } from "../load.js";
import { addEvent, applyMoves } from "../moves.js";
import { policyOf } from "../policy.js";
import { revive } from "./abandon.js";
import { reopen } from "./amend.js";

// What work groups need of a request, beyond starting it.

/** Whether a request may have code to its name, which a new base would hide from its gates. */
export function hasBegun({ proof }: Pick<Request, "proof">): boolean {
  const { work, verdict, reached = "none" } = proof;
  return work?.started === true || verdict !== undefined || atLeast(reached, "implemented");
}

/** From here on the request's changes count: from `base`, or else from the code as it stands. */
export async function beginImplementation(
  ctx: Context,
  ref: RequestRef,
  base?: Snapshot,
): Promise<void> {
  const snapshot = base ?? (await takeBase(ctx));
  await withRequest(ctx, ref, (request) => {
    const { proof, config } = request;
    if (hasBegun(request)) return;
    setBase(ctx.root, proof, snapshot);
    proof.policy = policyOf(workingFiles(ctx.root), config);
    proof.work = { ...proof.work, started: true };
    addEvent(
      request,
      "note",
      "implementation begins: changes count from here",
      ctx.now().toISOString(),
    );
    writeProof(ctx.root, request, proof);
  });
}

/** Gives a request the mode that a window with none of its own drives it in. */
export function handOver(ctx: Context, ref: RequestRef, mode: string | null): Promise<void> {
  return withRequest(ctx, ref, (request) => {
    const { proof } = request;
    writeProof(ctx.root, request, {
      ...proof,
      work: { ...proof.work, mode: mode ?? proof.work?.mode },
    });
  });
}

/** Withdraws a request's waivers, with every review and verdict that may have rested on one. */
function withdrawWaivers(ctx: Context, request: Request): void {
  const { proof, evidence } = request;
  if (proof.waivers.length === 0) return;
  for (const { path } of evidence.filter(({ spec, missing }) => spec.step !== "plan" && !missing)) {
    move(ctx.root, path, path.replace(/\.md$/, `.set-aside-${ctx.now().getTime()}.md`));
  }
  if (proof.waivers.some(({ code }) => code === "COVERAGE_LOW")) proof.refactorApproved = undefined;
  Object.assign(proof, { waivers: [], seals: [], verdict: undefined, reviewed: undefined });
  proof.reached = "spec-locked";
  proof.work = { ...proof.work, started: true };
  applyMoves(ctx, request, { rd: "spec-locked", qa: "draft" }, "waivers withdrawn for another try");
}

/**
 * Opens a request that has ended or was abandoned, so that it can still end as `passed`. Nobody was
 * asked, so a try after an ending costs a repair cycle, and one after a block or the cap is refused.
 */
export async function takeUpAgain(ctx: Context, ref: RequestRef): Promise<void> {
  if (hasEnded(ctx.root, ref)) {
    const target = { rid: ref.id, sessionId: ref.session.id };
    const confirm = !isStopped(reread(ctx, ref));
    await reopen(ctx, { ...target, reason: "its work definition is tried again", confirm }, -1);
    await withRequest(ctx, ref, (request) => withdrawWaivers(ctx, request));
  }
  if (isAbandoned(reread(ctx, ref), true)) await revive(ctx, ref);
}
