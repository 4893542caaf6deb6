import {
  acceptanceOf,
  type Change,
  describeReason,
  describeRun,
  describeWaiver,
  historyOf,
  latestRuns,
  listLabels,
  listNames,
  type Outcome,
  repairStatus,
  resultsOf,
} from "@peaks/gates";
import { openFindings, statements } from "@peaks/gates/documents";
import { GENERATED_MARK, type Request } from "@peaks/requests";
import { bullet, cut, oneLine, redact, titleOf } from "@peaks/text";
import type { Boundary } from "./boundary.js";
import type { Impact } from "./impact.js";

export interface HandoffFacts {
  request: Request;
  outcome: Outcome;
  mode: string;
  changes: readonly Change[];
  impact: Impact;
  boundary: Boundary;
  /** Questions from outside the PRD, such as a checkpoint's. */
  openQuestions: readonly string[];
  /** Markdown to end with, such as memory blocks. */
  appendix: readonly string[];
}

function part(title: string, items: readonly string[]): string[] {
  const { items: shown, omitted } = cut(items, 500);
  const bullets = shown.map(bullet);
  return items.length > 0
    ? [`## ${title}`, "", ...bullets, ...(omitted > 0 ? [`- and ${omitted} more`] : []), ""]
    : [];
}

function acceptance(request: Request): string[] {
  const results = resultsOf(request);
  return acceptanceOf(request, request.state.proofs.at(-1)).map(({ id, status, tests }, at) => {
    const basis = tests.length > 0 ? `${status} by ${tests.map(titleOf).join("; ")}` : status;
    // A small request has no test report, so an item's tests give its result.
    const byTests = request.state.small && /^(proven|tested)$/.test(status) ? "pass" : "unverified";
    return `${id}: ${results.get(id)?.result ?? byTests} — ${request.acceptance[at]?.text} (${basis})`;
  });
}

/** The lists of the last proof, each test with its list's name. */
function comparedTests({ state }: Request): string[] {
  const proof = state.proofs.at(-1);
  return listNames.flatMap((name) => {
    const [tests = [], size = 0] = [proof?.tests[name], proof?.counts[name]];
    const titles = [
      ...tests.map(titleOf),
      ...(size > tests.length ? [`and ${size - tests.length} more`] : []),
    ];
    return titles.map((title) => `${listLabels[name]}: ${title}`);
  });
}

/** What the reviews and QA noticed and nobody fixed. */
function remarks({ evidence }: Request): string[] {
  return evidence
    .flatMap(({ spec, lines }) => (spec.step === "plan" ? [] : openFindings(lines)))
    .filter(({ severity }) => severity === "MED" || severity === "LOW")
    .map(({ severity, file, hint }) => `[${severity}] ${file ? `${file} — ` : ""}${hint}`);
}

function nextAction({ request, outcome, boundary }: HandoffFacts): string {
  if (outcome !== "blocked")
    return `Review the changed files and commit them, for example as "${boundary.message}". Add .peaks/ too: git takes only what is shared, such as PROJECT.md, where this request has a line.`;
  return `Decide about the blockers. \`peaks request reopen ${request.id}\` grants one more repair cycle.`;
}

/** The text of a request's handoff. */
export function handoffText(facts: HandoffFacts): string {
  const { request, outcome, mode, changes, impact, boundary } = facts;
  const { state, ledger } = request;
  const prd = request.prd?.lines ?? [];
  const reasons = state.verdict?.reasons.map(describeReason) ?? [];
  const { cycleCount, maxCycles } = repairStatus(request);
  const cycles = ledger.flatMap((event) => (event.type === "repair" ? event.note : []));
  const notes = historyOf(ledger).flatMap(({ kind, text }) => (kind === "note" ? text : []));
  const text = [
    `# Handoff ${request.id}`,
    "",
    GENERATED_MARK,
    "",
    `- title: ${oneLine(request.title)}`,
    `- outcome: ${outcome}`,
    `- type: ${state.type}`,
    ...(state.small ? ["- size: small, with one review and no QA"] : []),
    `- mode: ${oneLine(mode)}`,
    `- repair cycles: ${cycleCount} of ${maxCycles}`,
    `- risk: ${impact.risk}${impact.riskFactors.length > 0 ? ` (${impact.riskFactors.join("; ")})` : ""}`,
    ...(boundary.rollbackPoint ? [`- rollback point: ${boundary.rollbackPoint}`] : []),
    "",
    ...part("Goals", statements(prd, "goals")),
    ...part("Non-goals", statements(prd, "non-goals")),
    ...part("Acceptance results", acceptance(request)),
    ...part("Tests", comparedTests(request)),
    ...part(
      "Changed files",
      changes.map(({ path, status }) => `${path} (${status})`),
    ),
    ...part(
      "Checks",
      latestRuns(state).map((run) => `${describeRun(run)} at ${run.at}`),
    ),
    ...part(
      "Confirmed by the user",
      state.approvals.map(({ question }) => question),
    ),
    ...part("Repair cycles", cycles),
    ...part(
      "Bypasses",
      state.waivers.map((waiver) => `${waiver.code}: ${describeWaiver(waiver)}`),
    ),
    ...part("Notes", notes),
    ...part(outcome === "blocked" ? "Known blockers" : "Accepted warnings", reasons),
    ...part("Open findings", remarks(request)),
    ...part("Open questions", [
      ...statements(prd, "open questions", "risks and open questions", "risks"),
      ...facts.openQuestions,
    ]),
    ...part("Next action", [nextAction(facts)]),
    ...facts.appendix.flatMap((block) => [block, ""]),
  ];
  return redact(text.join("\n"));
}
