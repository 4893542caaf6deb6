import * as v from "valibot";
import { verdicts } from "../documents/review.js";
import { severities } from "../documents/severity.js";
import { requestTypes, roles, statesOf } from "../documents/vocabulary.js";
import { gates } from "../gates.js";
import { CheckResult, Proof } from "../proof/proof.js";

const text = v.optional(v.string());
const number = v.optional(v.number());
const flag = v.optional(v.boolean());
const texts = v.array(v.string());
const version = v.nullable(v.string());
const requestType = v.picklist(requestTypes);

/** The id of a `code` event: the request's own change at one moment. */
const change = v.string();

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
  sources: v.optional(texts),
});
export type Reason = v.InferOutput<typeof Reason>;

/** The project's rules as they stood when a request began, so that the request cannot bend them. */
export const Policy = v.object({
  /** Each check's command with the scripts behind it. */
  checks: v.record(v.string(), v.string()),
  fileClasses: v.record(
    v.picklist(["source", "test", "config", "lockfile", "docs"]),
    v.optional(texts),
  ),
  maxRepairCycles: v.number(),
  refactorCoverage: v.number(),
  smallLines: number,
});
export type Policy = v.InferOutput<typeof Policy>;

/** The OpenSpec change, and the section of its tasks, that a request carries out. */
export const ChangeLink = v.object({ changeId: v.string(), section: number });
export type ChangeLink = v.InferOutput<typeof ChangeLink>;

export const Reasons = v.array(Reason);

const question = {
  /** `step` is a mode's pause. The others weaken the proof; `history` can no longer be undone. */
  about: v.picklist(["checks", "items", "tests", "step", "history"]),
  question: v.string(),
};

const stamp = {
  id: v.string(),
  /** One more than the highest in the ledger that it was added to. Events are ordered by this first. */
  seq: v.number(),
  at: v.string(),
  /** Set by the importer on events that only restate what older records hold. The log leaves them out. */
  quiet: flag,
  /** Who recorded it, and on which machine, if it came from another clone. */
  by: text,
};

const event = <const Type extends string, const Fields extends v.ObjectEntries>(
  type: Type,
  fields: Fields,
) => v.object({ ...stamp, type: v.literal(type), ...fields });

export const LedgerEvent = v.variant("type", [
  event("moved", {
    role: v.picklist(roles),
    state: v.picklist(roles.flatMap(statesOf)),
    note: text,
  }),
  /** A review or QA document was first seen with this wording, and covers this change and these items. */
  event("seen", { evidence: v.string(), wordings: texts, change, items: v.optional(texts) }),
  event("passed", {
    gate: v.picklist(gates),
    change: v.optional(change),
    items: v.array(v.object({ id: v.string(), text: v.string() })),
    checks: v.optional(Policy.entries.checks),
  }),
  /** The own change and acceptance items that a writing command found. */
  event("observed", { change, items: texts }),
  event("code", {
    change,
    files: v.array(v.object({ path: v.string(), before: version, after: version })),
  }),
  /** `restart` forgets what was observed, as the change counts afresh. `base` belongs to `@peaks/git`. */
  event("based", { base: v.unknown(), policy: v.optional(Policy), restart: flag, guessed: flag }),
  /** `believed`: peaks did not begin it, so its states are taken on trust until its next gate. `manual`: the manual items that it was given. */
  event("started", {
    requestType,
    title: text,
    link: v.optional(ChangeLink),
    believed: flag,
    manual: v.optional(texts),
    small: flag,
  }),
  /** A small request became a full one. */
  event("grew", { why: v.string() }),
  event("checked", {
    ...v.pick(CheckResult, ["name", "command", "status", "tests", "detail", "log"]).entries,
    seconds: v.number(),
    /** The command with the scripts behind it, and the identity of the code that it ran on. */
    definition: text,
    code: text,
    /** The id of the run, under which its results are kept for a while. */
    run: text,
  }),
  /** `key` stands for all that it rests on, and `program` for the change without its tests. */
  event("proved", {
    ...Proof.entries,
    key: v.string(),
    code: v.string(),
    program: v.string(),
    change,
  }),
  event("refused", { gate: v.picklist(gates), codes: texts, message: v.string() }),
  event("asked", question),
  event("confirmed", question),
  /** What a question was about has been undone, so neither it nor its approval stands. */
  event("lapsed", { question: v.string() }),
  event("waived", {
    key: v.string(),
    code: v.string(),
    message: v.string(),
    reason: v.string(),
    /** The tests that it covers, if it is for tests. */
    tests: v.optional(texts),
    change: v.optional(change),
  }),
  /** `cycle` is how many repair cycles had been used. */
  event("verdict", {
    verdict: v.picklist(verdicts),
    reasons: Reasons,
    cycle: v.number(),
    change: v.optional(change),
  }),
  event("repair", { cycle: v.number(), note: v.string() }),
  event("closed", {
    outcome: v.picklist(["passed", "bypassed", "blocked"]),
    change: v.optional(change),
  }),
  event("reopened", { granted: v.number() }),
  /** It had passed, and could not land. `conflicts` are the files that a merge has left markers in. */
  event("returned", { cause: v.string(), conflicts: v.optional(texts) }),
  event("landed", { branch: v.string(), commit: v.string() }),
  /** The uncommitted part of this change has been sent to the team. */
  event("sent", { change }),
  /** Two clones both went on with it. `kept` are the second versions of documents that both edited. */
  event("diverged", { kept: texts }),
  event("retyped", { requestType }),
  /** For the request of a work definition. */
  event("assigned", { started: flag, mode: v.nullish(v.string()) }),
  /** Its waivers are withdrawn, with every seal and verdict that may have rested on one. */
  event("withdrawn", {}),
  /** `everywhere` also puts the note in each of the request's documents. */
  event("noted", {
    kind: v.picklist(["note", "bypass", "transition"]),
    text: v.string(),
    everywhere: flag,
  }),
]);
export type LedgerEvent = v.InferOutput<typeof LedgerEvent>;

export type EventOf<Type extends LedgerEvent["type"]> = Extract<LedgerEvent, { type: Type }>;

type Unstamped<Event> = Event extends unknown
  ? Omit<Event, "id" | "seq" | "at"> & { at?: string }
  : never;

/** An event before the writer has given it its id, place and time. */
export type NewEvent<Type extends LedgerEvent["type"] = LedgerEvent["type"]> = Unstamped<
  EventOf<Type>
>;
