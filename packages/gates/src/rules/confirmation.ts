import type { RequestFacts } from "../facts.js";
import { hasReached } from "../facts.js";
import type { Gate } from "../gates.js";
import { atLeast, stepGates, stepsFor } from "../gates.js";
import type { Rule, Trial } from "../trial.js";
import { awaitsApproval } from "../trial.js";

const mainBoundaries = [
  { step: "prd", role: "prd", state: "confirmed-by-user", subject: "the PRD" },
  { step: "plan", role: "rd", state: "spec-locked", subject: "the plan" },
  { step: "qa", role: "qa", state: "verdict-issued", subject: "the QA results" },
] as const;

/** The main boundary that this gate crosses for the first time. A state typed by hand crosses none. */
function boundaryCrossed(request: RequestFacts, target: Gate): string | undefined {
  const { reached = "close" } = request.proof;
  return mainBoundaries.findLast(({ step, role, state }) => {
    const { gate } = stepGates[step];
    const crossed = hasReached(request, role, state) && atLeast(reached, gate);
    return stepsFor(request.type).includes(step) && atLeast(target, gate) && !crossed;
  })?.subject;
}

/** What would weaken the proof, and so needs the user's word in every mode. */
export function weakenings({ request, gate, observed }: Trial): string[] {
  const ids = request.acceptance.map(({ id }) => id);
  const dropped = request.proof.acceptanceIds.filter((id) => !ids.includes(id));
  const usesChecks =
    atLeast(gate, "implemented") || (gate === "spec-locked" && awaitsApproval(request));
  return [
    ...(usesChecks ? (observed?.altered ?? []) : []),
    ...(dropped.length > 0 && ids.length > 0
      ? [`The PRD no longer has ${dropped.join(", ")}.`]
      : []),
  ];
}

/** What the user has to agree to at this gate, because of the mode or the type. */
function subjectOf({ request, gate, asks }: Trial): string | undefined {
  if (atLeast(gate, "spec-locked") && awaitsApproval(request))
    return "the refactor's scope and risks";
  return (
    asks && (boundaryCrossed(request, gate) ?? (asks === "all" ? "this step's work" : undefined))
  );
}

export function needsConfirmation(trial: Trial): boolean {
  return subjectOf(trial) !== undefined;
}

export const userConfirmed: Rule = (trial) => {
  if (trial.confirm) return [];
  const subject = subjectOf(trial);
  return [
    ...weakenings(trial).map((change) => `${change} Undo that, or ask the user and add --confirm.`),
    ...(subject ? [`Show the user ${subject}, and add --confirm once they agree.`] : []),
  ].map((message) => ({ code: "CONFIRMATION_REQUIRED", message }));
};
