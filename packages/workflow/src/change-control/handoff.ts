import type { Outcome } from "@peaks/gates";
import { describeReason, repairStatus } from "@peaks/gates";
import { acceptanceResults, statements } from "@peaks/gates/documents";
import type { Change } from "@peaks/git";
import type { Request } from "@peaks/requests";
import { GENERATED_MARK } from "@peaks/requests";
import { bullet, cut, oneLine, redact } from "@peaks/text";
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

function acceptance({ acceptance, evidence }: Request): string[] {
  const results = acceptanceResults(
    evidence.find(({ spec }) => spec.id === "test-report")?.lines ?? [],
  );
  return acceptance.map(
    ({ id, text }) => `${id}: ${results.get(id)?.result ?? "unverified"} — ${text}`,
  );
}

function checks({ proof }: Request): string[] {
  const runs = proof.events.filter(({ kind }) => kind === "check");
  return [
    ...new Map(runs.map(({ text, at }) => [text.split(" ")[0], `${text} at ${at}`])).values(),
  ];
}

function nextAction({ request, outcome, boundary }: HandoffFacts): string {
  if (outcome !== "blocked")
    return `Review the changed files and commit them, for example as "${boundary.message}". .peaks/ goes with them; its working files ignore themselves.`;
  return `Decide about the blockers. \`peaks request reopen ${request.id}\` grants one more repair cycle.`;
}

/** The text of a request's handoff. */
export function handoffText(facts: HandoffFacts): string {
  const { request, outcome, mode, changes, impact, boundary } = facts;
  const { proof, documents } = request;
  const prd = documents.prd?.lines ?? [];
  const reasons = proof.verdict?.reasons.map(describeReason) ?? [];
  const { cycleCount, maxCycles } = repairStatus(request);
  const notes = [...(documents.rd?.notes ?? [])]
    .map(({ text }) => text)
    .filter((text) => /^QA .*cycle \d/.test(text));
  const text = [
    `# Handoff ${request.id}`,
    "",
    GENERATED_MARK,
    "",
    `- title: ${oneLine(request.title)}`,
    `- outcome: ${outcome}`,
    `- type: ${request.type}`,
    `- mode: ${oneLine(mode)}`,
    `- repair cycles: ${cycleCount} of ${maxCycles}`,
    `- risk: ${impact.risk}${impact.riskFactors.length > 0 ? ` (${impact.riskFactors.join("; ")})` : ""}`,
    ...(boundary.rollbackPoint ? [`- rollback point: ${boundary.rollbackPoint}`] : []),
    "",
    ...part("Goals", statements(prd, "goals")),
    ...part("Acceptance results", acceptance(request)),
    ...part(
      "Changed files",
      changes.map(({ path, status }) => `${path} (${status})`),
    ),
    ...part("Checks", checks(request)),
    ...part("Confirmed by the user", proof.confirmed),
    ...part("Repair cycles", notes),
    ...part(
      "Bypasses",
      proof.waivers.map(({ code, message, reason }) => `${code}: ${message} Waived: ${reason}`),
    ),
    ...part(
      "Notes",
      proof.events.filter(({ kind }) => kind === "note").map((event) => event.text),
    ),
    ...part(outcome === "blocked" ? "Known blockers" : "Accepted warnings", reasons),
    ...part("Open questions", [
      ...statements(prd, "open questions", "risks and open questions", "risks"),
      ...facts.openQuestions,
    ]),
    ...part("Next action", [nextAction(facts)]),
    ...facts.appendix.flatMap((block) => [block, ""]),
  ];
  return redact(text.join("\n"));
}
