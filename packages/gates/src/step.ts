import { awaitsApproval } from "./attempt.js";
import { isLight, type Role, type State, steps } from "./documents/vocabulary.js";
import type { Code, Evidence, RequestFacts } from "./facts.js";
import { codeChangedSince, editsSince } from "./facts.js";
import { atLeast, type Gate, type StepId, stepGate, stepsFor } from "./gates.js";
import { judge } from "./judge.js";
import { hasReached, isAbandoned } from "./ledger/state.js";
import { isWaived } from "./problems.js";
import { strayProblems } from "./rules/change.js";
import { missingProblem, prdProblems, staleProblem } from "./rules/evidence.js";
import { type Outdating, outdating, reviewedOtherCode } from "./seals.js";
import { adverseVerdict, issuedVerdict } from "./verdict.js";

export type OpenStep = Exclude<StepId, "done">;
export type Outcome = "passed" | "bypassed" | "blocked" | "unverified";

/** Evidence that is missing, or else outdated. */
export interface Gap extends Outdating {
  evidence: Evidence;
}

/** The evidence that is missing or outdated, and not waived. */
export function gapsIn(request: RequestFacts, code: Code): Gap[] {
  return request.evidence.flatMap((evidence) => {
    const problem = missingProblem(evidence) ?? staleProblem(evidence, request, code);
    if (!problem || isWaived(problem, request, code)) return [];
    return { evidence, ...outdating(evidence, request, code) };
  });
}

/** The step after the recorded states. */
function recordedStep(request: RequestFacts, code: Code): OpenStep {
  const { state } = request;
  const passed = (role: Role, target: State): boolean =>
    hasReached(state, role, target) || isWaived({ key: `order:${role}` }, request, code);
  const has = (step: StepId): boolean => stepsFor(state.type, state.small).includes(step);
  if (has("prd") && !passed("prd", "handed-off")) return "prd";
  if (has("plan") && (!hasReached(state, "rd", "spec-locked") || awaitsApproval(request)))
    return "plan";
  if (!hasReached(state, "rd", "implemented")) return "implement";
  if (has("review") && !passed("rd", "qa-handoff")) return "review";
  return has("qa") && !passed("qa", "verdict-issued") ? "qa" : "handoff";
}

/** Where the work is: the earliest step with a gap, else the one after the recorded states. */
export function currentStep(
  request: RequestFacts,
  code: Code,
  gaps: readonly Gap[] = gapsIn(request, code),
): OpenStep {
  const { closed, verdict, type, reached = "close" } = request.state;
  const adverse = adverseVerdict(request);
  if (closed || adverse) return adverse?.leadsTo === "repair" ? "implement" : "handoff";
  const recorded = recordedStep(request, code);
  if (isLight(type)) return recorded;
  if (prdProblems(request).some((problem) => !isWaived(problem, request, code))) return "prd";
  const pastReview = recorded === "qa" || recorded === "handoff";
  const unsettled = [
    ...gaps
      .map(({ evidence }) => evidence.spec.step)
      .filter((step) => steps.indexOf(step) < steps.indexOf(recorded)),
    // Reviews that were redone still have to pass their gate on this code.
    pastReview && (!atLeast(reached, "qa-handoff") || reviewedOtherCode(request, code)) && "review",
    recorded === "handoff" && verdict?.change && codeChangedSince(code, verdict.change) && "qa",
  ];
  return (["plan", "review", "qa"] as const).find((step) => unsettled.includes(step)) ?? recorded;
}

/** The gate that `advance` tries at a step. A docs or chore request closes at its only one. */
export function gateAt({ state }: RequestFacts, step: OpenStep): Gate {
  return isLight(state.type) ? "close" : stepGate(step, state.small).gate;
}

/** The gate that `advance` would try. There is none while a verdict or a close is still to be carried out. */
export function advanceGate(request: RequestFacts, code: Code): Gate | undefined {
  const { state } = request;
  if (state.closed || isAbandoned(state) || adverseVerdict(request)) return undefined;
  return gateAt(request, currentStep(request, code));
}

/** The outcome of a request that has a handoff. Only a close that peaks recorded is taken on trust. */
export function outcomeOf(request: RequestFacts, code: Code): Outcome {
  const { closed, verdict, type, waivers, reached = "none" } = request.state;
  if (closed) return closed.outcome;
  const isJudgedCode =
    !!verdict?.change && !verdict.repaired && editsSince(code, verdict.change).length === 0;
  const gated = isLight(type)
    ? atLeast(reached, "implemented")
    : isJudgedCode && issuedVerdict(request)?.leadsTo === "accept";
  const proven =
    gated &&
    code.since &&
    judge({ request, code, gate: "close", by: "transition" }).length === 0 &&
    strayProblems(request, code).length === 0;
  return proven ? (waivers.length > 0 ? "bypassed" : "passed") : "unverified";
}
