import { evidenceFor } from "./documents/evidence-table.js";
import { isLight, type RequestType, type Role, type State, steps } from "./documents/vocabulary.js";

/** In order. Each gate checks all those before it again. */
export const gates = [
  "prd",
  "spec-locked",
  "implemented",
  "qa-handoff",
  "qa-running",
  "verdict-issued",
  "close",
] as const;
export type Gate = (typeof gates)[number];

export function atLeast(gate: Gate | "none", other: Gate): boolean {
  return gate !== "none" && gates.indexOf(gate) >= gates.indexOf(other);
}

const guards: Partial<Record<Role, Partial<Record<State, Gate>>>> = {
  prd: { "confirmed-by-user": "prd", "handed-off": "prd" },
  rd: {
    "spec-locked": "spec-locked",
    running: "spec-locked",
    implemented: "implemented",
    "qa-handoff": "qa-handoff",
    "handed-off": "close",
  },
  qa: { running: "qa-running", "verdict-issued": "verdict-issued" },
  sc: { "impact-recorded": "close", "boundary-recorded": "close", "handed-off": "close" },
};

/** The gate in front of a state, if it has one. */
export function gateOf(role: Role, state: State): Gate | undefined {
  return guards[role]?.[state];
}

export type StepId = (typeof steps)[number];

export type Moves = Partial<Record<Role, State>>;

interface StepGate {
  gate: Gate;
  moves: Moves;
}

/** What `advance` tries at each step, and the states that it then records. */
export const stepGates: Record<Exclude<StepId, "done">, StepGate> = {
  prd: { gate: "prd", moves: { prd: "handed-off" } },
  plan: { gate: "spec-locked", moves: { rd: "spec-locked" } },
  implement: { gate: "implemented", moves: { rd: "implemented" } },
  review: { gate: "qa-running", moves: { rd: "qa-handoff", qa: "running" } },
  qa: { gate: "verdict-issued", moves: { qa: "verdict-issued" } },
  handoff: { gate: "verdict-issued", moves: { qa: "verdict-issued" } },
};

/** A small request has no plan to wait for, and its review gives the verdict. */
const smallGates: Partial<typeof stepGates> = {
  prd: { gate: "prd", moves: { prd: "handed-off", rd: "spec-locked" } },
  review: { gate: "verdict-issued", moves: { rd: "qa-handoff", qa: "verdict-issued" } },
};

export function stepGate(step: keyof typeof stepGates, small = false): StepGate {
  return (small && smallGates[step]) || stepGates[step];
}

/** The steps that have work in them for a type. */
export function stepsFor(type: RequestType, small = false): StepId[] {
  const written = new Set<StepId>(evidenceFor(type, small).map(({ step }) => step));
  return steps.filter(
    (step) => step === "implement" || written.has(step) || (step === "prd" && !isLight(type)),
  );
}
