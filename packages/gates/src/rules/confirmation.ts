import { type Attempt, awaitsApproval, type Rule } from "../attempt.js";
import type { RequestFacts } from "../facts.js";
import { atLeast, type Gate, stepGates, stepsFor } from "../gates.js";
import { hasReached, type Question } from "../ledger/state.js";
import type { Problem } from "../problems.js";
import { weakenings } from "../weakenings.js";

const mainBoundaries = [
  { step: "prd", role: "prd", state: "confirmed-by-user", subject: "the PRD" },
  { step: "plan", role: "rd", state: "spec-locked", subject: "the plan" },
  { step: "qa", role: "qa", state: "verdict-issued", subject: "the QA results" },
] as const;

/** The main boundary that this gate crosses for the first time. */
function boundaryCrossed({ state: current }: RequestFacts, target: Gate): string | undefined {
  const { reached = "close", type, small } = current;
  return mainBoundaries.findLast(({ step, role, state }) => {
    const { gate } = stepGates[step];
    const crossed = hasReached(current, role, state) && atLeast(reached, gate);
    const has = stepsFor(type, small).includes(small && step === "qa" ? "review" : step);
    return has && atLeast(target, gate) && !crossed;
  })?.subject;
}

/** What the user has to agree to at this gate, because of the mode or the type. */
export function subjectToConfirm({ request, gate, asks }: Attempt): string | undefined {
  if (atLeast(gate, "spec-locked") && awaitsApproval(request))
    return "the refactor's scope and risks";
  return (
    asks && (boundaryCrossed(request, gate) ?? (asks === "all" ? "this step's work" : undefined))
  );
}

/** The problem of a pause at which the user has to see something. */
export function pauseProblem(subject: string): Problem {
  return {
    code: "CONFIRMATION_REQUIRED",
    message: `Show the user ${subject}, and add --confirm once they agree.`,
    asks: { about: "step", question: `The user has yet to agree to ${subject}.` },
  };
}

/** The weakenings at a gate that the user has not approved. `--confirm` approves only those that a refusal has named. */
export function unapproved({ request, observed, confirm }: Attempt): Question[] {
  const { approvals, questions } = request.state;
  const settled = [...approvals, ...(confirm ? questions : [])].map(({ question }) => question);
  return weakenings(request, observed).filter(({ question }) => !settled.includes(question));
}

export const userConfirmed: Rule = (attempt) => {
  const subject = !attempt.confirm && subjectToConfirm(attempt);
  return [
    ...unapproved(attempt).map((asks): Problem => {
      return {
        code: "CONFIRMATION_REQUIRED",
        message: `${asks.question} Undo that, or ask the user and add --confirm.`,
        asks,
      };
    }),
    ...(subject ? [pauseProblem(subject)] : []),
  ];
};
