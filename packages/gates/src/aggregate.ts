import { redact } from "@peaks/text";
import { type Verdict, verdicts } from "./documents/review.js";
import { type Severity, severities } from "./documents/severity.js";
import type { Reason } from "./ledger/events.js";

/** One reviewer's result. Its `violations` are the findings that are still open. */
export interface SourceReport {
  verdict?: Verdict | "blocked";
  /** Another name for `verdict`. */
  gateAction?: Verdict;
  violations?: readonly { severity: Severity; file?: string; line?: number; hint?: string }[];
  /** The acceptance items that did not pass, each as a line of text. */
  unmet?: readonly string[];
  reportPath?: string;
}

export interface MutationReport {
  passed: boolean;
  violations?: readonly { kind: string; actual: number; threshold: number }[];
  reportPath?: string;
}

/** A source that is absent was not run. */
export interface VerdictInput {
  security?: SourceReport;
  perf?: SourceReport;
  codeReview?: SourceReport;
  karpathy?: SourceReport;
  mut?: MutationReport;
  qa?: SourceReport;
  securityFindings?: SourceReport;
  performanceFindings?: SourceReport;
}

export interface Aggregate {
  verdict: Verdict;
  reasons: Reason[];
}

const sources = [
  { key: "security", source: "security-audit", criticalBlocks: true },
  { key: "perf", source: "perf-audit", criticalBlocks: true },
  { key: "codeReview", source: "code-review", criticalBlocks: false },
  { key: "karpathy", source: "karpathy-reviewer", criticalBlocks: false },
  { key: "qa", source: "peaks-qa", criticalBlocks: false },
  { key: "securityFindings", source: "peaks-qa", criticalBlocks: true },
  { key: "performanceFindings", source: "peaks-qa", criticalBlocks: true },
] as const;

function gravest(signals: readonly Verdict[]): Verdict {
  return verdicts.find((verdict) => signals.includes(verdict)) ?? "pass";
}

function reasonsOf(
  report: SourceReport,
  { source, criticalBlocks }: (typeof sources)[number],
): Reason[] {
  const { verdict = report.gateAction ?? "pass", reportPath } = report;
  const stated = verdict === "blocked" ? "block" : verdict;
  const floor = (severity: Severity): Verdict => {
    if (severity === "CRITICAL" && criticalBlocks && stated !== "return-to-rd") return "block";
    return severity === "CRITICAL" || severity === "HIGH" ? "return-to-rd" : "pass";
  };
  const reasons = [
    ...(report.violations ?? []).map(({ severity, file, line, hint }): Reason => {
      const signal = gravest([stated, floor(severity)]);
      return { source, signal, severity, file, line, hint, reportPath };
    }),
    ...(report.unmet ?? []).map((hint): Reason => {
      const signal = gravest([stated, "return-to-rd"]);
      return { source, signal, kind: "acceptance", hint, reportPath };
    }),
  ];
  const all = reasons.length > 0 ? reasons : [{ source, signal: stated, reportPath }];
  return all.filter(({ signal }) => signal !== "pass");
}

function mutationReasons(report: MutationReport | undefined): Reason[] {
  if (!report || report.passed) return [];
  const base: Reason = { source: "peaks-mut", signal: "block", reportPath: report.reportPath };
  return report.violations?.length
    ? report.violations.map((each) => ({ ...base, ...each }))
    : [base];
}

function byUrgency(a: Reason, b: Reason): number {
  // Measurements and unmet acceptance items come after CRITICAL and HIGH, and before MED and LOW.
  const rank = ({ severity }: Reason): number => (severity ? severities.indexOf(severity) : 1.5);
  const distance = ({ actual = 0, threshold = 0 }: Reason): number => Math.abs(actual - threshold);
  return rank(a) - rank(b) || distance(b) - distance(a);
}

function merge(reasons: Reason[]): Reason[] {
  const merged = new Map<unknown, Reason>();
  for (const reason of reasons) {
    const key = reason.hint ? `${reason.file}:${reason.line}:${reason.hint.toLowerCase()}` : reason;
    const first = merged.get(key);
    const names = [
      ...new Set([...(first?.sources ?? [first?.source ?? reason.source]), reason.source]),
    ];
    const signal = gravest([reason.signal, first?.signal ?? "pass"]);
    merged.set(key, { ...(first ?? reason), signal, ...(names.length > 1 && { sources: names }) });
  }
  return [...merged.values()];
}

/** The one verdict that all the reviews add up to, with its reasons, the most urgent first. */
export function aggregateVerdict(input: VerdictInput): Aggregate {
  const reasons = [
    ...sources.flatMap((each) => {
      const report = input[each.key];
      return report ? reasonsOf(report, each) : [];
    }),
    ...mutationReasons(input.mut),
  ];
  return {
    verdict: gravest(reasons.map(({ signal }) => signal)),
    reasons: merge(reasons.sort(byUrgency)).map((reason) =>
      reason.hint ? { ...reason, hint: redact(reason.hint) } : reason,
    ),
  };
}

/** A reason in a line of text. */
export function describeReason(reason: Reason): string {
  const { source, signal, severity, file, line, hint, kind, actual, threshold } = reason;
  const place = file && (line ? `${file}:${line}` : file);
  const measure = actual !== undefined && `${kind} is ${actual}, against ${threshold}`;
  const detail = [place, hint, measure].filter(Boolean).join(" — ") || `verdict ${signal}`;
  return `${source}: ${severity ? `[${severity}] ` : ""}${detail}`;
}
