export const requestTypes = ["feature", "bugfix", "refactor", "config", "docs", "chore"] as const;
export type RequestType = (typeof requestTypes)[number];

export const steps = ["prd", "plan", "implement", "review", "qa", "handoff", "done"] as const;

export const roles = ["prd", "ui", "rd", "qa", "sc"] as const;
export type Role = (typeof roles)[number];

/** Each role's states, in order. */
const roleStates = {
  prd: ["draft", "confirmed-by-user", "handed-off"],
  ui: ["draft", "direction-locked", "handed-off"],
  rd: ["draft", "spec-locked", "running", "implemented", "qa-handoff", "handed-off"],
  qa: ["draft", "running", "verdict-issued"],
  sc: ["draft", "impact-recorded", "boundary-recorded", "handed-off"],
} as const;

/** Any role may go to these, and back. */
const parkedStates = ["blocked", "deferred"] as const;

export type State = (typeof roleStates)[Role][number] | (typeof parkedStates)[number];

export function statesOf(role: Role): readonly State[] {
  return [...roleStates[role], ...parkedStates];
}

export function isParked(state: State | undefined): boolean {
  return state === "blocked" || state === "deferred";
}

export function canBeSmall(type: RequestType): boolean {
  return type === "feature" || type === "bugfix";
}

/** Docs and chore requests need only a change that fits their type. */
export function isLight(type: RequestType): boolean {
  return type === "docs" || type === "chore";
}
