import type { AcceptanceItem } from "../documents/prd.js";
import type { RequestType, Role, State } from "../documents/vocabulary.js";
import { canBeSmall, isLight, isParked, statesOf } from "../documents/vocabulary.js";
import { atLeast, type Gate, type Moves } from "../gates.js";
import type { ChangeLink, EventOf, LedgerEvent, Policy } from "./events.js";
import { mergeLedgers } from "./merge.js";

export type Question = Pick<EventOf<"asked">, "about" | "question">;
export type Files = EventOf<"code">["files"];

/** What a ledger adds up to. */
export interface RequestState {
  type: RequestType;
  /** Whether it is a small request, and why it no longer is. */
  small?: boolean;
  grewAs?: string;
  title?: string;
  link?: ChangeLink;
  /** Milliseconds since 1970, or 0 where nothing says. */
  createdAt: number;
  updatedAt: number;
  roles: Moves;
  /** The state that each blocked or deferred role goes back to, and why one is blocked. */
  parked: Moves;
  blockedBy?: string;
  /** The furthest gate passed in this round. Absent for a request that peaks did not begin. */
  reached?: Gate | "none";
  refactorApproved: boolean;
  /**
   * `value` is the base as this clone last recorded it, and `foreign` as another did. `since` is when
   * its changes began to count. `guessed`: nobody knows what it really began from.
   */
  base?: { value?: unknown; foreign?: unknown; since: number; guessed?: boolean };
  policy?: Policy;
  work?: { started?: boolean; mode?: string | null };
  /** Every own change that was recorded, by id. */
  changes: Map<string, Files>;
  observed?: EventOf<"observed">;
  seals: EventOf<"seen">[];
  /** The change that last passed qa-handoff. */
  reviewed?: string;
  /** The acceptance items as each was when it first passed a gate. */
  agreed: AcceptanceItem[];
  runs: EventOf<"checked">[];
  /** Oldest first. */
  proofs: EventOf<"proved">[];
  /** The texts of the manual items that it began with. */
  givenManual?: string[];
  /** The last check that did not pass, and the last refusal, if nothing has moved since. */
  failure?: EventOf<"checked">;
  refusal?: EventOf<"refused">;
  questions: Question[];
  approvals: Question[];
  waivers: EventOf<"waived">[];
  /** `repaired`: the cycle that it caused has passed `implemented`. */
  verdict?: EventOf<"verdict"> & { repaired?: boolean };
  /** The repair cycles used when the first warn was issued. */
  warnedAt?: number;
  cycles: number;
  extraCycles: number;
  closed?: EventOf<"closed">;
  /** Why it could not land, until it has passed `implemented` again. */
  returned?: EventOf<"returned">;
  landed?: EventOf<"landed">;
  /** The change whose uncommitted part was last sent to the team. */
  sent?: string;
  /** Stands until the next gate is passed. */
  diverged?: EventOf<"diverged">;
}

/** The id of the change that holds no files. */
export const NO_FILES = "none";

function move(state: RequestState, role: Role, to: State, note?: string): void {
  const from = state.roles[role];
  if (isParked(to) && !isParked(from)) state.parked[role] = from;
  if (to === "blocked") state.blockedBy = note;
  state.roles[role] = to;
  state.failure = undefined;
  state.refusal = undefined;
}

function pass(state: RequestState, { gate, change, items, checks }: EventOf<"passed">): void {
  const { reached, verdict, policy, agreed } = state;
  state.reached = reached && (atLeast(reached, gate) ? reached : gate);
  state.agreed = [...agreed, ...items.filter(({ id }) => !agreed.some((item) => item.id === id))];
  state.questions = state.questions.filter(({ about }) => about !== "step");
  // A check that was added along the way may not be dropped again in silence either.
  if (policy) state.policy = { ...policy, checks: { ...checks, ...policy.checks } };
  if (state.type === "refactor" && atLeast(gate, "spec-locked")) state.refactorApproved = true;
  if (verdict && verdict.cycle < state.cycles && atLeast(gate, "implemented"))
    state.verdict = { ...verdict, repaired: true };
  if (atLeast(gate, "qa-handoff")) state.reviewed = change;
  if (atLeast(gate, "implemented")) state.returned = undefined;
  state.diverged = undefined;
}

function apply(state: RequestState, event: LedgerEvent): unknown {
  const time = Date.parse(event.at) || 0;
  const set = (fields: Partial<RequestState>): unknown => Object.assign(state, fields);
  const without = (list: Question[], question: string): Question[] =>
    list.filter((each) => each.question !== question);
  switch (event.type) {
    case "started": {
      const { requestType: type, title, link, believed, small, manual: givenManual } = event;
      return set({
        type,
        title,
        link,
        small,
        givenManual,
        createdAt: time,
        reached: believed ? undefined : "none",
      });
    }
    case "grew":
      return set({ small: false, grewAs: event.why, refusal: undefined });
    case "moved":
      state.updatedAt = Math.max(state.updatedAt, time);
      return move(state, event.role, event.state, event.note);
    case "based": {
      const { base, by, restart, guessed, policy = state.policy } = event;
      const recorded = by ? { foreign: base } : { value: base };
      if (state.base && !restart) return set({ base: { ...state.base, ...recorded }, policy });
      return set({ base: { ...recorded, since: time, guessed }, policy, observed: undefined });
    }
    case "code":
      return state.changes.set(event.change, event.files);
    case "observed":
      return set({ observed: event });
    case "seen":
      return state.seals.push(event);
    case "checked":
      if (event.status !== "passed") state.failure = event;
      else if (state.failure?.name === event.name) state.failure = undefined;
      return state.runs.push(event);
    case "proved":
      if (event.results.some(({ name, excused }) => excused && name === state.failure?.name))
        state.failure = undefined;
      return state.proofs.push(event);
    case "passed":
      return pass(state, event);
    case "refused":
      return set({ refusal: event });
    case "asked":
      return set({ questions: [...without(state.questions, event.question), event] });
    case "confirmed":
      return set({
        questions: without(state.questions, event.question),
        approvals: [...without(state.approvals, event.question), event],
      });
    case "lapsed":
      return set({
        questions: without(state.questions, event.question),
        approvals: without(state.approvals, event.question),
      });
    case "waived":
      return state.waivers.push(event);
    case "verdict":
      if (event.verdict === "warn") state.warnedAt ??= state.reached ? event.cycle : 0;
      return set({ verdict: event });
    case "repair":
      move(state, "rd", "spec-locked");
      return set({
        cycles: Math.max(state.cycles, event.cycle),
        reached: state.reached && "spec-locked",
      });
    case "closed":
      return set({ closed: event, questions: [] });
    case "reopened":
      return set({
        closed: undefined,
        landed: undefined,
        extraCycles: state.extraCycles + event.granted,
      });
    case "returned":
      return set({
        returned: event,
        closed: undefined,
        verdict: undefined,
        reached: "spec-locked",
        work: { ...state.work, started: true },
      });
    case "landed":
      return set({ landed: event });
    case "sent":
      return set({ sent: event.change });
    case "diverged":
      return set({ diverged: event });
    case "retyped":
      // A docs or chore request skipped the PRD, which is still to be written and agreed on.
      if (isLight(state.type) && !isLight(event.requestType)) state.reached &&= "none";
      return set({ type: event.requestType, small: state.small && canBeSmall(event.requestType) });
    case "assigned":
      return set({
        work: {
          started: event.started ?? state.work?.started,
          mode: event.mode ?? state.work?.mode,
        },
      });
    case "withdrawn":
      if (state.waivers.some(({ code }) => code === "COVERAGE_LOW")) state.refactorApproved = false;
      return set({
        waivers: [],
        seals: [],
        verdict: undefined,
        reviewed: undefined,
        reached: "spec-locked",
      });
    case "noted":
      if (event.kind === "transition") state.failure = undefined;
      return event.everywhere && set({ updatedAt: Math.max(state.updatedAt, time) });
  }
}

/** Adds up a ledger's events. They may come in any order, and more than once. */
export function stateOf(ledger: readonly LedgerEvent[]): RequestState {
  const state: RequestState = {
    type: "feature",
    createdAt: 0,
    updatedAt: 0,
    roles: {},
    parked: {},
    refactorApproved: false,
    changes: new Map([[NO_FILES, []]]),
    seals: [],
    agreed: [],
    runs: [],
    proofs: [],
    questions: [],
    approvals: [],
    waivers: [],
    cycles: 0,
    extraCycles: 0,
  };
  for (const event of mergeLedgers(ledger)) apply(state, event);
  return state;
}

/** Whether a role has come as far as a state. A parked role stands where it was parked. */
export function hasReached({ roles, parked }: RequestState, role: Role, state: State): boolean {
  const current = (isParked(roles[role]) ? parked[role] : roles[role]) ?? "draft";
  return statesOf(role).indexOf(current) >= statesOf(role).indexOf(state);
}

export function isAbandoned({ roles }: RequestState): boolean {
  return Object.values(roles).includes("deferred");
}

/** Whether a request may have code to its name, which a new base would hide from its gates. */
export function hasBegun({ work, verdict, reached = "none" }: RequestState): boolean {
  return work?.started === true || verdict !== undefined || atLeast(reached, "implemented");
}
