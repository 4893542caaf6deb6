import { isLight } from "./documents/vocabulary.js";
import { missingProblem, prdProblems, staleProblem } from "./evidence-rules.js";
import type { Code, Evidence, RequestFacts } from "./facts.js";
import { codeChangedSince, hasReached } from "./facts.js";
import type { StepId } from "./gates.js";
import { atLeast, steps, stepsFor } from "./gates.js";
import { judge } from "./judge.js";
import { isWaived } from "./problems.js";
import { strayProblems } from "./rules/change.js";
import { reviewedOtherCode } from "./seals.js";
import { awaitsApproval } from "./trial.js";
import { issuedVerdict } from "./verdict.js";

export type OpenStep = Exclude<StepId, "done">;
export type Outcome = "passed" | "bypassed" | "blocked" | "unverified";

export interface Gap {
  evidence: Evidence;
  why: "missing" | "outdated";
}

/** The evidence of the steps before `step` that is missing or outdated, and not waived. */
export function gapsBefore(step: StepId, request: RequestFacts, code: Code): Gap[] {
  return request.evidence
    .filter(({ spec }) => steps.indexOf(spec.step) < steps.indexOf(step))
    .flatMap((evidence): Gap | [] => {
      const problem = missingProblem(evidence) ?? staleProblem(evidence, request, code);
      if (!problem || isWaived(problem, request, code)) return [];
      return { evidence, why: evidence.missing ? "missing" : "outdated" };
    });
}

/** The step after the recorded states. */
function recordedStep(request: RequestFacts, code: Code): OpenStep {
  const passed = (role: "prd" | "rd" | "qa", state: Parameters<typeof hasReached>[2]): boolean =>
    hasReached(request, role, state) || isWaived({ key: `order:${role}` }, request, code);
  const has = (step: StepId): boolean => stepsFor(request.type).includes(step);
  if (has("prd") && !passed("prd", "handed-off")) return "prd";
  if (has("plan") && (!hasReached(request, "rd", "spec-locked") || awaitsApproval(request)))
    return "plan";
  if (!hasReached(request, "rd", "implemented")) return "implement";
  if (has("review") && !passed("rd", "qa-handoff")) return "review";
  return has("qa") && !passed("qa", "verdict-issued") ? "qa" : "handoff";
}

/** Where the work is: the earliest step with a gap, else the one after the recorded states. */
export function currentStep(request: RequestFacts, code: Code): OpenStep {
  const { closed, verdict, reached = "close" } = request.proof;
  const decision = issuedVerdict(request)?.decision;
  if (closed || decision === "block") return "handoff";
  if (decision === "repair") return "implement";
  const recorded = recordedStep(request, code);
  if (isLight(request.type)) return recorded;
  if (prdProblems(request).some((problem) => !isWaived(problem, request, code))) return "prd";
  const pastReview = recorded === "qa" || recorded === "handoff";
  const unsettled = [
    ...gapsBefore(recorded, request, code).map(({ evidence }) => evidence.spec.step),
    // Reviews have to pass their gate on this code, whatever their text or a state line says.
    pastReview && (!atLeast(reached, "qa-handoff") || reviewedOtherCode(request, code)) && "review",
    recorded === "handoff" && verdict?.tree && codeChangedSince(code, verdict.tree) && "qa",
  ];
  return (["plan", "review", "qa"] as const).find((step) => unsettled.includes(step)) ?? recorded;
}

/** The outcome of work that has passed every gate. */
export function acceptedOutcome({ proof }: RequestFacts): "passed" | "bypassed" {
  return proof.waivers.length > 0 ? "bypassed" : "passed";
}

/** The outcome of a request that has a handoff. Only a close that peaks recorded is taken on trust. */
export function outcomeOf(request: RequestFacts, code: Code): Outcome {
  const { closed, verdict, reached = "none" } = request.proof;
  if (closed) return closed.outcome;
  const gated = isLight(request.type)
    ? atLeast(reached, "implemented")
    : issuedVerdict(request)?.decision === "accept" &&
      verdict?.tree !== undefined &&
      !verdict.repaired &&
      code.since(verdict.tree).length === 0;
  const proven =
    gated &&
    judge({ request, code, gate: "close", by: "transition" }).length === 0 &&
    strayProblems(request, code).length === 0;
  return proven ? acceptedOutcome(request) : "unverified";
}
