import type { Line } from "@peaks/text";
import type { Aggregate, SourceReport } from "./aggregate.js";
import { aggregateVerdict } from "./aggregate.js";
import type { EvidenceId } from "./documents/evidence-table.js";
import { acceptanceResults, openFindings, statedVerdict } from "./documents/review.js";
import { isLight } from "./documents/vocabulary.js";
import { blockingProblems } from "./evidence-rules.js";
import type { Evidence, RequestFacts } from "./facts.js";
import { hasReached } from "./facts.js";
import type { Decision } from "./repair.js";
import { decide, repairStatus } from "./repair.js";

function reportOf({ path, lines }: { path: string; lines: Line[] }): SourceReport {
  return { verdict: statedVerdict(lines), violations: openFindings(lines), reportPath: path };
}

function unmet(request: RequestFacts, { lines }: Evidence): string[] {
  const results = acceptanceResults(lines);
  return request.acceptance.flatMap(({ id }) => {
    const found = results.get(id);
    return found && found.result !== "pass" ? `${id}: ${found.text}` : [];
  });
}

/**
 * What the documents add up to. A review whose objections were waived counts as not run, and so
 * does any review with objections `atGate`, since the gate goes on only if they are waived.
 */
export function documentedVerdict(request: RequestFacts, atGate = false): Aggregate {
  const waived = new Set<string | undefined>(request.proof.waivers.map(({ key }) => key));
  const source = (id: EvidenceId): SourceReport | undefined => {
    const evidence = request.evidence.find(({ spec, missing }) => spec.id === id && !missing);
    if (!evidence) return undefined;
    const objections = blockingProblems(evidence);
    if (objections.length > 0 && (atGate || objections.every(({ key }) => waived.has(key))))
      return undefined;
    return { ...reportOf(evidence), unmet: id === "test-report" ? unmet(request, evidence) : [] };
  };
  return aggregateVerdict({
    security: source("security-review"),
    perf: source("perf-baseline"),
    codeReview: source("code-review"),
    karpathy: request.karpathy && reportOf(request.karpathy),
    mut: request.mutation,
    qa: source("test-report"),
    securityFindings: source("security-findings"),
    performanceFindings: source("performance-findings"),
  });
}

export interface Ruling extends Aggregate {
  decision: Decision;
}

export function ruling(request: RequestFacts, { verdict, reasons }: Aggregate): Ruling {
  return { verdict, reasons, decision: decide(request, verdict) };
}

/**
 * The verdict that QA has issued in this round, if it has. One that peaks recorded against the work
 * stands whatever the documents say afterwards: only a repair cycle allows another, and a
 * block allows no cycle.
 */
export function issuedVerdict(request: RequestFacts): Ruling | undefined {
  const { verdict } = request.proof;
  if (verdict?.verdict === "block" || verdict?.cycles === repairStatus(request).cycleCount) {
    const recorded = ruling(request, verdict);
    if (recorded.decision !== "accept") return recorded;
  }
  const issued =
    hasReached(request, "qa", "verdict-issued") && hasReached(request, "rd", "qa-handoff");
  return issued && !isLight(request.type) ? ruling(request, documentedVerdict(request)) : undefined;
}
