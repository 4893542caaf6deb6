import type { Evidence, Gate, RequestState, StepId } from "@peaks/gates";
import {
  atLeast,
  causesOf,
  contentProblems,
  currentStep,
  outdating,
  stepGate,
  steps,
  stepsFor,
  unclearProblems,
} from "@peaks/gates";
import { openFindings, statedVerdict } from "@peaks/gates/documents";
import type { Subject } from "@peaks/requests";
import { nameSome } from "@peaks/text";

export interface EvidenceView {
  id: string;
  title: string;
  step: StepId;
  /** Absent while there is nothing to show. */
  path?: string;
  /** `later`: its step has not come. `objects`: its verdict or an open finding is against the work. */
  state:
    | "later"
    | "missing"
    | "waived"
    | "objects"
    | "outdated"
    | "incomplete"
    | "warns"
    | "current";
  why?: string;
}

/** How far through its gates a request has come. One that closed as blocked stopped at its verdict. */
function furthestStep({ request, code }: Subject): StepId {
  const { closed, type, small } = request.state;
  if (!closed) return currentStep(request, code);
  return closed.outcome === "blocked" ? (stepsFor(type, small).at(-1) ?? "qa") : "done";
}

function objectionOf({ spec, lines }: Evidence): string | undefined {
  if (spec.form !== "review" && spec.form !== "report") return undefined;
  const grave = openFindings(lines).find(({ severity }) => /CRITICAL|HIGH/.test(severity));
  if (grave) return `It has an open ${grave.severity} finding: ${grave.hint}`;
  const verdict = statedVerdict(lines);
  if (verdict === "return-to-rd") return "It returns the work.";
  return verdict === "block" ? "It blocks the work." : undefined;
}

/** Each document that a gate reads, as it holds now. `changed` is what differs since the request closed. */
export function evidenceViews(subject: Subject, changed: readonly string[]): EvidenceView[] {
  const { request, code } = subject;
  const furthest = steps.indexOf(furthestStep(subject));
  const judged = (evidence: Evidence): Pick<EvidenceView, "state" | "why"> => {
    const { spec, missing, lines } = evidence;
    const waiver = request.state.waivers.find(({ key }) => key.split(":")[1] === spec.id);
    if (missing && waiver) return { state: "waived", why: waiver.message };
    if (missing) return { state: steps.indexOf(spec.step) > furthest ? "later" : "missing" };
    const objection = objectionOf(evidence);
    if (objection) return { state: "objects", why: objection };
    const causes = causesOf(outdating(evidence, request, code));
    if (spec.step !== "plan") causes.push(...changed);
    if (causes.length > 0)
      return { state: "outdated", why: `It predates changes to ${nameSome(causes, 10)}.` };
    const [fault] = [...contentProblems(evidence, request), ...unclearProblems(evidence, request)];
    if (fault) return { state: waiver ? "waived" : "incomplete", why: fault.message };
    return { state: statedVerdict(lines) === "warn" ? "warns" : "current" };
  };
  return request.evidence
    .filter(({ required, missing }) => required || !missing)
    .map((evidence) => {
      const { id, title, step } = evidence.spec;
      const path = evidence.missing ? undefined : evidence.path;
      return { id, title, step, path, ...judged(evidence) };
    });
}

/** The step whose work a gate judges. */
export function stepOfGate(state: RequestState, gate: Gate): StepId {
  const own = stepsFor(state.type, state.small);
  const isIt = (step: StepId) => step !== "done" && atLeast(stepGate(step, state.small).gate, gate);
  return own.find(isIt) ?? own.at(-1) ?? "done";
}

/** A waiver is given with a pass, which the ledger records next. */
function waivedSteps({ request: { ledger, state } }: Subject): StepId[] {
  return state.waivers.map(({ seq }) => {
    const pass = ledger.filter((event) => event.type === "passed").find((each) => each.seq > seq);
    return stepOfGate(state, pass?.gate ?? "close");
  });
}

export interface GateView {
  step: StepId;
  /** `unverified`: its state was written by hand or imported, and no gate has judged it. */
  state: "passed" | "waived" | "outdated" | "blocked" | "unverified" | "current" | "ahead";
}

/** Each gate as it holds now. `codeMoved` says that the checks have not run on the code as it is. */
export function gateViews(
  subject: Subject,
  evidence: readonly EvidenceView[],
  codeMoved: boolean,
): GateView[] {
  const { type, small, reached, closed } = subject.request.state;
  const furthest = steps.indexOf(furthestStep(subject));
  const waived = waivedSteps(subject);
  const stateOf = (step: StepId): GateView["state"] => {
    const place = steps.indexOf(step);
    if (place >= furthest) return place === furthest ? "current" : "ahead";
    const has = (...states: EvidenceView["state"][]): boolean =>
      evidence.some((each) => each.step === step && states.includes(each.state));
    if (waived.includes(step) || has("waived")) return "waived";
    if (has("objects")) return "blocked";
    if (has("outdated", "missing", "incomplete") || (step === "implement" && codeMoved))
      return "outdated";
    return reached || closed ? "passed" : "unverified";
  };
  return stepsFor(type, small).map((step) => ({ step, state: stateOf(step) }));
}
