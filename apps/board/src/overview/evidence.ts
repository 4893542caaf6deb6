import type { Code, Evidence, Gate, RequestFacts, StepId } from "@peaks/gates";
import { causesOf, currentStep, outdating, stepGates, steps, stepsFor } from "@peaks/gates";
import type { Verdict } from "@peaks/gates/documents";
import { acceptanceResults, statedVerdict } from "@peaks/gates/documents";
import { nameSome } from "@peaks/text";

export interface GateView {
  step: StepId;
  gate: Gate;
  state: "passed" | "current" | "ahead";
}

export interface EvidenceView {
  id: string;
  title: string;
  path: string;
  /** `later`: its step has not come yet. */
  state: "current" | "outdated" | "missing" | "later";
  why?: string;
  verdict?: Verdict;
}

export interface AcceptanceView {
  id: string;
  text: string;
  /** From the test report, once there is one. */
  result?: string;
  remark?: string;
}

/** How far through its gates a request has come. One that closed as blocked stopped at QA. */
function furthestStep(request: RequestFacts, code: Code): number {
  const outcome = request.state.closed?.outcome;
  return steps.indexOf(
    outcome ? (outcome === "blocked" ? "qa" : "done") : currentStep(request, code),
  );
}

export function gateViews(request: RequestFacts, code: Code): GateView[] {
  const at = furthestStep(request, code);
  return stepsFor(request.state.type).flatMap((step) => {
    const place = steps.indexOf(step);
    const state = place < at ? "passed" : place === at ? "current" : "ahead";
    return step === "done" ? [] : { step, gate: stepGates[step].gate, state };
  });
}

export function evidenceViews(request: RequestFacts, code: Code): EvidenceView[] {
  const at = furthestStep(request, code);
  const judged = (evidence: Evidence): Pick<EvidenceView, "state" | "why" | "verdict"> => {
    const { spec, missing, lines } = evidence;
    if (missing && steps.indexOf(spec.step) > at) return { state: "later" };
    if (missing) return { state: "missing", why: `It ${missing}.` };
    const causes = causesOf(outdating(evidence, request, code));
    if (causes.length === 0) return { state: "current", verdict: statedVerdict(lines) };
    return { state: "outdated", why: `It predates changes to ${nameSome(causes, 10)}.` };
  };
  return request.evidence
    .filter(({ required, missing }) => required || !missing)
    .map((evidence) => {
      const { spec, path } = evidence;
      return { id: spec.id, title: spec.title, path, ...judged(evidence) };
    });
}

export function acceptanceViews({ acceptance, evidence }: RequestFacts): AcceptanceView[] {
  const report = evidence.find(({ spec }) => spec.id === "test-report");
  const results = acceptanceResults(report?.lines ?? []);
  return acceptance.map(({ id, text }) => {
    const { result, text: stated = "" } = results.get(id) ?? {};
    // The result is shown apart, so the remark begins after it.
    const remark = stated.replace(new RegExp(`^${result}\\b[\\s,:;.—–-]*`, "i"), "");
    return { id, text, result, remark: remark || undefined };
  });
}
