import { hashText, parseLines, redact } from "@peaks/text";
import type { EvidenceSpec } from "./documents/evidence-table.js";
import type { AcceptanceItem } from "./documents/prd.js";
import { statedVerdict } from "./documents/review.js";
import { wording } from "./documents/text.js";
import type { Code, Edit, Evidence, FileClass, RequestFacts } from "./facts.js";
import { changeId, editsSince } from "./facts.js";
import type { EventOf, NewEvent } from "./ledger/events.js";
import { type Files, NO_FILES, type RequestState } from "./ledger/state.js";

// A seal ties a review or QA document, by its wording, to the change that stood when it was written.

/** What has changed under a document since it was written. */
export interface Outdating {
  files: string[];
  /** Whether an acceptance item was added or reworded. */
  items: boolean;
  /** The recorded change that it still speaks of. */
  change?: string;
}

const program: FileClass[] = ["source", "config", "lockfile"];

/** The classes of file that a document speaks of. The security and performance reviews leave tests out. */
function classesCovered({ id, step }: EvidenceSpec): FileClass[] {
  return step === "qa" || id === "code-review" ? [...program, "test"] : program;
}

function isSealable({ spec, missing }: Evidence): boolean {
  return !missing && (spec.step === "review" || spec.step === "qa");
}

export function itemHashes(items: readonly AcceptanceItem[]): string[] {
  return items.map(({ id, text }) => hashText(id + redact(text).replace(/[\s*`]+/g, "")));
}

function sealOf({ spec, lines }: Evidence, { seals }: RequestState): EventOf<"seen"> | undefined {
  const earlier = seals.filter(({ evidence }) => evidence === spec.id);
  const current = earlier.length > 0 ? hashText(wording(lines)) : "";
  return earlier.findLast(({ wordings }) => wordings.includes(current));
}

/**
 * The code as it bears on documents. While a new test report returns the work, edits to tests are left
 * out, so that QA can hand it back together with a test that fails.
 */
function codeForSeals({ state, evidence }: RequestFacts, code: Code): Code {
  const report = evidence.find(({ spec, missing }) => spec.id === "test-report" && !missing);
  if (
    !report ||
    !code.since ||
    state.roles.qa !== "running" ||
    statedVerdict(report.lines) !== "return-to-rd"
  )
    return code;
  if ((sealOf(report, state)?.seq ?? Number.POSITIVE_INFINITY) < (state.verdict?.seq ?? 0))
    return code;
  const since = Object.entries(code.since).map(([id, edits]) => [
    id,
    edits.filter((edit) => edit.class !== "test"),
  ]);
  return { ...code, since: Object.fromEntries(since) };
}

/** The change that the reviews passed on. For a request that came with its reviews, it is the one that peaks first saw. */
function reviewedChange({ reviewed, seals }: RequestState): string | undefined {
  return reviewed ?? seals[0]?.change;
}

/** The recorded changes that the rules may ask `editsSince` about. */
export function changesAskedAbout({ state, evidence }: RequestFacts): string[] {
  const { observed, verdict, waivers } = state;
  const holders = [
    observed,
    verdict,
    ...waivers,
    ...evidence.filter(isSealable).map((each) => sealOf(each, state)),
  ];
  return [...new Set([reviewedChange(state), ...holders.map((holder) => holder?.change)])].filter(
    (id) => id !== undefined,
  );
}

/** Whether a file was edited after a document was written. Times within a millisecond are a tie. */
function isLater({ modifiedAt, touchedAt }: Edit, writtenAt: number, observedAt: number): boolean {
  if (modifiedAt !== undefined && Math.abs(modifiedAt - writtenAt) < 1) return false;
  // The file was different when it was last observed, so a time from before that was set back.
  return (modifiedAt === undefined || modifiedAt < observedAt ? touchedAt : modifiedAt) > writtenAt;
}

/**
 * A sealed document is outdated by whatever differs from its seal. One that peaks has not seen yet is
 * outdated by what differs from the last observation and was edited after it was written.
 */
export function outdating(evidence: Evidence, request: RequestFacts, code: Code): Outdating {
  const { state, acceptance, prd } = request;
  const { spec, writtenAt } = evidence;
  const seal = isSealable(evidence) && sealOf(evidence, state);
  const covered = seal === false || state.closed ? undefined : (seal ?? state.observed);
  if (!covered) return { files: [], items: false };
  const edits = editsSince(codeForSeals(request, code), covered.change, classesCovered(spec));
  const later = seal
    ? edits
    : edits.filter((edit) => isLater(edit, writtenAt, Date.parse(covered.at)));
  const mayBeReworded =
    spec.step === "qa" && covered.items && (seal || (prd?.writtenAt ?? 0) - writtenAt >= 1);
  return {
    files: later.map(({ path }) => path),
    items: !!mayBeReworded && itemHashes(acceptance).some((item) => !covered.items?.includes(item)),
    change: covered.change,
  };
}

/** The same as a list for a sentence. It is empty if the document is current. */
export function causesOf({ files, items }: Outdating): string[] {
  return items ? ["the acceptance criteria", ...files] : files;
}

/** The event that seals a document as it is worded. Its safety copy is redacted, and must match too. */
export function sealEvent({ spec, lines }: Evidence, change: string, items?: string[]): NewEvent {
  const redacted = parseLines(redact(lines.map(({ raw }) => raw).join("\n")));
  const wordings = [...new Set([lines, redacted].map((each) => hashText(wording(each))))];
  return {
    type: "seen",
    evidence: spec.id,
    wordings,
    change,
    items: spec.step === "qa" ? items : undefined,
  };
}

/** The events that record the code as it stands, and seal each document that is new since the last time. */
export function witness(request: RequestFacts, code: Code): NewEvent[] {
  const { state, evidence, acceptance } = request;
  if (state.closed || !code.since || code.obstacle) return [];
  const events: NewEvent[] = code.movedBase ? [{ type: "based", base: code.movedBase }] : [];
  const known = new Set(state.changes.keys());
  const record = (files: Files): string => {
    const change = changeId(files);
    if (!known.has(change)) events.push({ type: "code", change, files });
    known.add(change);
    return change;
  };
  const [change, items] = [record(code.files), itemHashes(acceptance)];
  const { observed } = state;
  for (const document of evidence.filter((each) => isSealable(each) && !sealOf(each, state))) {
    const late = outdating(document, request, code);
    const isLate = ({ path }: Files[number]): boolean => late.files.includes(path);
    const earlier = state.changes.get(observed?.change ?? NO_FILES) ?? [];
    const covered = [...code.files.filter((file) => !isLate(file)), ...earlier.filter(isLate)];
    events.push(sealEvent(document, record(covered), late.items ? observed?.items : items));
  }
  const isSame =
    observed?.change === change && observed.items.join() === items.join() && !observed.by;
  return isSame ? events : [...events, { type: "observed", change, items }];
}

/** Whether the reviews among `evidence` have yet to pass their gate on the code that they cover, as it is. */
export function reviewedOtherCode(
  request: RequestFacts,
  code: Code,
  evidence: readonly Evidence[] = request.evidence,
): boolean {
  const { state } = request;
  const classes = evidence.flatMap(({ spec }) =>
    spec.step === "review" ? classesCovered(spec) : [],
  );
  const reviewed = state.closed ? undefined : reviewedChange(state);
  return !!reviewed && editsSince(codeForSeals(request, code), reviewed, classes).length > 0;
}
