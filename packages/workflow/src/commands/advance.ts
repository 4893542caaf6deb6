import { join, sep } from "node:path";
import type { Gate, Moves, OpenStep, Problem, Ruling } from "@peaks/gates";
import {
  acceptedOutcome,
  advanceCommand,
  currentStep,
  hasReached,
  issuedVerdict,
  pendingRuling,
  stepGates,
  stepsFor,
  strayProblems,
} from "@peaks/gates";
import { isLight, isParked, roles } from "@peaks/gates/documents";
import type { Request } from "@peaks/requests";
import { codeOf, findHandoff, requireRequest } from "@peaks/requests";
import type { Context, Report } from "@peaks/runtime-fs";
import { mainCheckout } from "@peaks/runtime-fs";
import { commandLine } from "@peaks/text";
import { withAdditions } from "../additions.js";
import { afterClose, afterGate } from "../aftermath.js";
import { adoptVerdict, startCycle } from "../cycle.js";
import type { Attempt } from "../gate/observe.js";
import type { GateOptions } from "../gate/options.js";
import { attemptOf, retryCommand } from "../gate/options.js";
import type { Passed } from "../gate/pass.js";
import { passGate } from "../gate/pass.js";
import { overtaken, refusal } from "../gate/refusal.js";
import type { Loaded } from "../load.js";
import { load, onBench, reread, withRequest } from "../load.js";
import { applyMoves } from "../moves.js";
import type { StepData } from "../step.js";
import { doneStep, gateAt, inSession, openStep, writeSkeletons } from "../step.js";
import { refuseAbandoned } from "./abandon.js";

const close: typeof import("../close.js").close = async (...args) =>
  (await import("../close.js")).close(...args);

/** The states that passing a step records. A step done again moves no role back. */
function movesAt(request: Request, step: OpenStep): Moves {
  const moves: Moves = isLight(request.type) ? {} : { ...stepGates[step].moves };
  const firstHandover = step === "review" && !hasReached(request, "rd", "qa-handoff");
  for (const role of roles) {
    const [target, current] = [moves[role], request.documents[role]?.state];
    if (!target || !hasReached(request, role, target) || (role === "qa" && firstHandover)) continue;
    moves[role] = isParked(current) ? request.proof.parked[role] : current;
  }
  return moves;
}

/** Records a passed step, and acts on the verdict if it gave one. It runs under the lock. */
async function commitStep(
  ctx: Context,
  current: Loaded,
  step: OpenStep,
  note: string | undefined,
): Promise<void> {
  const { request, code } = current;
  const moves = movesAt(request, step);
  const gate = gateAt(request, step);
  const found = pendingRuling({ request, code, gate, by: "advance" });
  if (gate === "close" || found?.decision === "accept")
    return close(ctx, current, acceptedOutcome(request), moves, note);
  if (found?.decision === "block") return close(ctx, current, "blocked", moves, note);
  // Written first, the next step's skeletons are there even if a crash follows the move.
  writeSkeletons(
    ctx,
    request,
    stepsFor(request.type).find((_, index, all) => all[index - 1] === step) ?? "done",
  );
  applyMoves(ctx, request, moves, note);
  if (found) startCycle(ctx, reread(ctx, request), found);
}

/** A verdict against the work that is still to be acted on. */
function standing(request: Request): Ruling | undefined {
  const found = request.proof.closed ? undefined : issuedVerdict(request);
  return found?.decision === "accept" ? undefined : found;
}

/** Acts on a verdict that was issued earlier, or finishes a close that was cut short. */
async function settle(
  ctx: Context,
  loaded: Loaded,
  attempt: Omit<Attempt, "gate">,
  retry: string,
): Promise<void> {
  const blocking = standing(loaded.request)?.decision === "block";
  const unconfirmed: Problem = {
    code: "CONFIRMATION_REQUIRED",
    message: "Show the user the verdict, and add --confirm once they agree.",
  };
  const problems = [
    ...(blocking ? strayProblems(loaded.request, loaded.code) : []),
    ...(attempt.asks === "all" && !attempt.confirm ? [unconfirmed] : []),
  ];
  if (problems.length > 0) throw refusal(`${loaded.request.id} cannot go on`, problems, retry);
  await withRequest(ctx, loaded.request, async (request) => {
    const found = standing(request);
    if (found?.decision === "repair") return startCycle(ctx, request, found);
    if (found) adoptVerdict(request, found);
    if (found || request.proof.closed) await close(ctx, onBench(request, loaded.bench), "blocked");
  });
}

/** What a work definition's worktree has learnt goes to the main checkout, which outlives it. */
function extractCommand(root: string, { proof }: Request, handoff: string): string {
  const main = proof.work ? mainCheckout(root) : root;
  const isInside = root.startsWith(main + sep);
  const artifact = isInside ? [join(root, handoff), "--project", main] : [handoff];
  return commandLine("peaks", "memory", "extract", "--artifact", ...artifact, "--apply");
}

async function report(ctx: Context, loaded: Loaded): Promise<Report<StepData>> {
  const step =
    (loaded.request.proof.closed && doneStep(ctx, loaded)) || (await openStep(ctx, loaded));
  const extract = step.handoff && extractCommand(ctx.root, loaded.request, step.handoff);
  return { data: { requestId: loaded.request.id, step }, nextActions: extract ? [extract] : [] };
}

/** Tries the current step's gate. If it passes, records that and says what comes next. */
export async function advance(ctx: Context, options: GateOptions): Promise<Report<StepData>> {
  const loaded = await load(ctx, requireRequest(ctx, options));
  const { request, code } = loaded;
  const attempt = attemptOf(ctx, request, "advance", options);
  if (request.proof.closed && findHandoff(ctx.root, request))
    return withAdditions(await report(ctx, loaded), await afterClose(ctx, loaded));
  refuseAbandoned(request);
  const retry = retryCommand(advanceCommand(request.id), options, attempt.asks);

  let gate: Gate | undefined;
  let passed: Passed = { bench: loaded.bench, warnings: [] };
  if (request.proof.closed || standing(request)) await settle(ctx, loaded, attempt, retry);
  else {
    const step = currentStep(request, code);
    gate = gateAt(request, step);
    passed = await passGate(ctx, loaded, {
      attempt: { ...attempt, gate },
      options,
      retry,
      guard(current) {
        refuseAbandoned(current.request);
        const moved = current.request.proof.closed || standing(current.request);
        if (moved || currentStep(current.request, codeOf(current.request, loaded.bench)) !== step)
          throw overtaken(request.id);
      },
      commit: (current, note) => commitStep(ctx, current, step, note),
    });
  }

  const after = onBench(reread(ctx, request), passed.bench);
  const result = inSession(ctx, await report(ctx, after), options.sessionId);
  return withAdditions(result, [
    { warnings: passed.warnings },
    ...(await afterGate(ctx, after, gate, result.data.step.id)),
  ]);
}
