import { type Aggregate, aggregateVerdict, type SourceReport } from "./aggregate.js";
import type { EvidenceId } from "./documents/evidence-table.js";
import { openFindings } from "./documents/finding.js";
import { statedVerdict } from "./documents/review.js";
import { isLight } from "./documents/vocabulary.js";
import type { Evidence, RequestFacts, Written } from "./facts.js";
import { hasReached } from "./ledger/state.js";
import { resultsOf } from "./proof/acceptance.js";
import { blockingProblems, unclearProblems } from "./rules/evidence.js";

/** A verdict with what follows from it: closing, a repair cycle, or a blocked handoff. */
export interface WeighedVerdict extends Aggregate {
  leadsTo: "accept" | "repair" | "block";
}

export interface RepairStatus {
  cycleCount: number;
  maxCycles: number;
  remaining: number;
  atCap: boolean;
}

/** A request keeps the limit that it began with if the config has been raised since. */
export function cycleLimit({ state, maxRepairCycles }: RequestFacts): number {
  return Math.min(maxRepairCycles, state.policy?.maxRepairCycles ?? maxRepairCycles);
}

export function repairStatus(request: RequestFacts): RepairStatus {
  const { cycles: cycleCount, extraCycles } = request.state;
  const maxCycles = cycleLimit(request) + extraCycles;
  const remaining = Math.max(0, maxCycles - cycleCount);
  return { cycleCount, maxCycles, remaining, atCap: remaining === 0 };
}

/** Whether a block or the repair cap stands, so that another try is the user's to grant. */
export function isStopped(request: RequestFacts): boolean {
  const { closed, verdict } = request.state;
  return (
    closed?.outcome === "blocked" || verdict?.verdict === "block" || repairStatus(request).atCap
  );
}

function reportOf({ path, lines }: Written): SourceReport {
  return { verdict: statedVerdict(lines), violations: openFindings(lines), reportPath: path };
}

function unmet(request: RequestFacts): string[] {
  const results = resultsOf(request);
  return request.acceptance.flatMap(({ id }) => {
    const found = results.get(id);
    return found && found.result !== "pass" ? `${id}: ${found.text}` : [];
  });
}

/**
 * What the documents add up to. A review whose objections were waived counts as not run. `atGate`,
 * so does any review with objections, as the gate goes on only if they are waived.
 */
export function documentedVerdict(request: RequestFacts, atGate = false): Aggregate {
  const waived = new Set<string | undefined>(request.state.waivers.map(({ key }) => key));
  const source = (id: EvidenceId): SourceReport | undefined => {
    const evidence = request.evidence.find(({ spec, missing }) => spec.id === id && !missing);
    if (!evidence) return undefined;
    const objections = blockingProblems(evidence);
    if (objections.length > 0 && (atGate || objections.every(({ key }) => waived.has(key))))
      return undefined;
    const hasResults = id === "test-report" || request.state.small;
    return { ...reportOf(evidence), unmet: hasResults ? unmet(request) : [] };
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

export function weigh(request: RequestFacts, { verdict, reasons }: Aggregate): WeighedVerdict {
  const { cycleCount, atCap } = repairStatus(request);
  // A first warn is owed one cycle. Where peaks did not see the earlier cycles, one of them was it.
  const { reached, warnedAt = reached ? cycleCount : 0 } = request.state;
  const consequences = {
    pass: "accept",
    warn: atCap || cycleCount > warnedAt ? "accept" : "repair",
    "return-to-rd": atCap ? "block" : "repair",
    block: "block",
  } as const;
  return { verdict, reasons, leadsTo: consequences[verdict] };
}

/**
 * The verdict that QA has issued in this round, if it has. One against the work stands whatever the
 * documents say afterwards: only a repair cycle allows another, and a block allows no cycle.
 */
export function issuedVerdict(request: RequestFacts): WeighedVerdict | undefined {
  const { state } = request;
  if (state.verdict?.verdict === "block" || state.verdict?.cycle === state.cycles) {
    const recorded = weigh(request, state.verdict);
    if (recorded.leadsTo !== "accept") return recorded;
  }
  const issued = hasReached(state, "qa", "verdict-issued") && hasReached(state, "rd", "qa-handoff");
  if (!issued || isLight(state.type)) return undefined;
  const weighed = weigh(request, documentedVerdict(request));
  // What cannot be read for sure costs no cycle and closes nothing. The gate refuses it instead.
  const isUnclear = (evidence: Evidence): boolean =>
    unclearProblems(evidence, request).some(
      ({ key }) => !state.waivers.some((waiver) => waiver.key === key),
    );
  return weighed.leadsTo !== "accept" && request.evidence.some(isUnclear) ? undefined : weighed;
}

/** An issued verdict against the work that is still to be acted on. */
export function adverseVerdict(request: RequestFacts): WeighedVerdict | undefined {
  const issued = request.state.closed ? undefined : issuedVerdict(request);
  return issued?.leadsTo === "accept" ? undefined : issued;
}
