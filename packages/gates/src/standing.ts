import { type Action, nameSome } from "@peaks/text";
import { actions } from "./actions.js";
import { describeReason } from "./aggregate.js";
import type { Attempt, Consent } from "./attempt.js";
import type { Code, RequestFacts } from "./facts.js";
import { changeId } from "./facts.js";
import type { StepId } from "./gates.js";
import { obstacleAt } from "./judge.js";
import type { Reason } from "./ledger/events.js";
import { describeRun } from "./ledger/history.js";
import { isAbandoned, type RequestState } from "./ledger/state.js";
import type { Problem } from "./problems.js";
import { subjectToConfirm } from "./rules/confirmation.js";
import { blockingProblems } from "./rules/evidence.js";
import { causesOf } from "./seals.js";
import { currentStep, type Gap, gapsIn, gateAt, type Outcome, outcomeOf } from "./step.js";
import { adverseVerdict } from "./verdict.js";
import { lapsed } from "./weakenings.js";

type Trouble = "blocked" | "waiting" | "failing" | "repairing" | "outdated";
export type RequestStatus = Trouble | Outcome | "active" | "abandoned";

/** Where a request is, what holds it up and what to run. Every view of a request shows this. */
export interface Standing {
  step: StepId;
  status: RequestStatus;
  /** The cause of a status other than `active`, in a sentence. */
  why?: string;
  outcome?: Outcome;
  /** The evidence that is missing or outdated, whichever step it belongs to. */
  gaps: Gap[];
  /** What the user has been asked, and has not answered. */
  questions: string[];
  /** The unfinished merge, or the other branch or the stash that has the work. */
  obstacle?: Problem;
  /** The last check that did not pass, if nothing has moved since. */
  failure?: RequestState["failure"];
  /** What QA's verdict against the work calls for, until `advance` has acted on it. */
  due?: "repair" | "block";
  /** Why QA sent the work back, or blocked it. */
  reasons: Reason[];
  repairCycle?: number;
  next: Action | null;
}

/** The standing of a request that has a handoff. */
export function closedStanding({ verdict, cycles }: RequestState, outcome: Outcome): Standing {
  const reasons = (outcome === "blocked" && verdict?.reasons) || [];
  const why = reasons[0] && describeReason(reasons[0]);
  return {
    step: "done",
    status: outcome,
    outcome,
    why,
    reasons,
    gaps: [],
    questions: [],
    repairCycle: cycles || undefined,
    next: null,
  };
}

/** The first of these that shows is what holds a request up. */
function troubleOf(
  request: RequestFacts,
  found: Omit<Standing, "status">,
): [Trouble, string] | undefined {
  const { roles, blockedBy, failure, returned } = request.state;
  const { step, obstacle, due, reasons, questions, gaps } = found;
  const parked = Object.entries(roles).find(([, state]) => state === "blocked")?.[0];
  const reason = reasons[0] && describeReason(reasons[0]);
  const outdated = gaps.find(({ evidence }) => !evidence.missing);
  const [objection] = step === "review" ? request.evidence.flatMap(blockingProblems) : [];
  const signs: [Trouble, string | false | undefined][] = [
    ["repairing", obstacle && !obstacle.fix && returned?.cause],
    ["blocked", obstacle?.message],
    ["blocked", parked && (blockedBy ?? `${parked.toUpperCase()} is blocked.`)],
    ["blocked", due === "block" && (reason ?? "The verdict is a block.")],
    ["waiting", questions[0]],
    ["failing", failure && describeRun(failure)],
    ["repairing", returned?.cause.split("\n")[0] ?? reason],
    [
      "outdated",
      outdated &&
        `${outdated.evidence.spec.title} predates changes to ${nameSome(causesOf(outdated), 3)}.`,
    ],
    [
      "blocked",
      objection &&
        !request.state.waivers.some(({ key }) => key === objection.key) &&
        objection.message,
    ],
  ];
  return signs.find((sign): sign is [Trouble, string] => typeof sign[1] === "string");
}

/** Where a request stands. `asks` says which gates the mode of the window that drives it pauses at. */
export function standingOf(request: RequestFacts, code: Code, asks?: Consent["asks"]): Standing {
  const { id, state } = request;
  const repairCycle = state.cycles || undefined;
  if (request.handoff) {
    const outcome = outcomeOf(request, code);
    return {
      ...closedStanding(state, outcome),
      next: outcome === "unverified" ? actions.advance(id) : null,
    };
  }
  if (isAbandoned(state))
    return {
      step: "done",
      status: "abandoned",
      gaps: [],
      questions: [],
      reasons: [],
      repairCycle,
      next: actions.accept(id),
    };
  const gaps = gapsIn(request, code);
  const step = currentStep(request, code, gaps);
  const adverse = adverseVerdict(request);
  const underRepair = step === "implement" && !state.verdict?.repaired ? state.verdict : undefined;
  const attempt: Attempt = { request, code, gate: gateAt(request, step), by: "advance", asks };
  const undone = lapsed(request, code);
  // Only a run can tell whether a test is still lost, so that question ends with the code that it was about.
  const isSameCode = state.proofs.at(-1)?.change === changeId(code.files);
  const questions = state.questions
    .filter(
      (each) => !undone.includes(each) && (each.about !== "tests" || isSameCode || !code.since),
    )
    .map(({ question }) => question);
  const pauses = adverse
    ? asks === "all"
    : questions.length > 0 || subjectToConfirm(attempt) !== undefined;
  const found = {
    step,
    gaps,
    questions,
    repairCycle,
    failure: state.failure,
    obstacle: state.closed ? undefined : obstacleAt(attempt),
    due: adverse?.leadsTo === "accept" ? undefined : adverse?.leadsTo,
    reasons: (adverse ?? underRepair)?.reasons ?? [],
    next: pauses ? actions.advance(id).with("--confirm") : actions.advance(id),
  };
  const [status = "active", why] = troubleOf(request, found) ?? [];
  return { ...found, status, why };
}
