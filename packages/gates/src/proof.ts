import * as v from "valibot";
import { severities } from "./documents/finding.js";
import { verdicts } from "./documents/review.js";
import { requestTypes, roles, statesOf } from "./documents/vocabulary.js";
import { gates } from "./gates.js";

const text = v.optional(v.string());
const number = v.optional(v.number());
const list = <S extends v.GenericSchema>(item: S) => v.optional(v.array(item), () => []);

/** The id of a recorded snapshot of the code. */
const tree = v.string();

const Reason = v.object({
  source: v.string(),
  signal: v.picklist(verdicts),
  severity: v.optional(v.picklist(severities)),
  file: text,
  line: number,
  hint: text,
  kind: text,
  actual: number,
  threshold: number,
  reportPath: text,
  /** Present when several sources report the same finding. */
  sources: v.optional(v.array(v.string())),
});

const Receipt = v.object({
  name: v.string(),
  command: v.string(),
  /** The command with the scripts behind it. */
  definition: v.string(),
  tree,
  at: v.string(),
  seconds: v.number(),
  coverage: v.optional(v.record(v.string(), v.tuple([v.number(), v.number()]))),
});

const Waiver = v.object({
  key: v.string(),
  code: v.string(),
  message: v.string(),
  reason: v.string(),
  at: v.string(),
  /** Present if it holds only for this code. */
  tree: v.optional(tree),
});

const Event = v.object({
  at: v.string(),
  kind: v.picklist(["transition", "check", "bypass", "note"]),
  text: v.string(),
});

/** What peaks itself saw and recorded about a request. The documents are the agent's; this is not. */
export const Proof = v.object({
  type: v.optional(v.picklist(requestTypes)),
  base: v.optional(tree),
  /** The furthest gate passed in this round. Absent for a request that peaks did not begin. */
  reached: v.optional(v.picklist(["none", ...gates])),
  /** The acceptance ids that the PRD had when it last passed a gate. */
  acceptanceIds: list(v.string()),
  refactorApproved: v.optional(v.boolean()),
  /** The code that last passed qa-handoff. */
  reviewed: v.optional(tree),
  seals: list(v.object({ evidence: v.string(), hash: v.string(), tree, acceptance: text })),
  /** Only checks that passed leave one: a failure may come from outside the code, and runs again. */
  receipts: list(Receipt),
  verdict: v.optional(
    v.object({
      verdict: v.picklist(verdicts),
      reasons: v.array(Reason),
      /** The repair cycles used when it was issued. */
      cycles: v.number(),
      tree: v.optional(tree),
      /** Whether the cycle that it caused has passed `implemented`. */
      repaired: v.optional(v.boolean()),
    }),
  ),
  /** The repair cycles used when the first warn was issued. */
  warnedAt: number,
  extraCycles: v.optional(v.number(), 0),
  waivers: list(Waiver),
  /** What the user confirmed that weakens the proof: changed checks and dropped acceptance items. */
  confirmed: list(v.string()),
  /** The state that each blocked or deferred role goes back to. */
  parked: v.optional(v.record(v.picklist(roles), v.picklist(roles.flatMap(statesOf))), () => ({})),
  closed: v.optional(
    v.object({
      outcome: v.picklist(["passed", "bypassed", "blocked"]),
      at: v.string(),
      tree: v.optional(tree),
    }),
  ),
  events: list(Event),
});

export type Proof = v.InferOutput<typeof Proof>;
export type Reason = v.InferOutput<typeof Reason>;
export type Receipt = v.InferOutput<typeof Receipt>;
export type Waiver = v.InferOutput<typeof Waiver>;
export type ProofEvent = v.InferOutput<typeof Event>;
