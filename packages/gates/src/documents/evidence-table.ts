import { fileStem } from "@peaks/text";
import type { RequestType } from "./vocabulary.js";

export type EvidenceId =
  | "plan"
  | "bug-analysis"
  | "test-cases"
  | "code-review"
  | "security-review"
  | "perf-baseline"
  | "test-report"
  | "security-findings"
  | "performance-findings"
  | "handoff";

export interface EvidenceSpec {
  id: EvidenceId;
  title: string;
  /** Its own path under the session folder is this, the request id and `.md`. */
  prefix: string;
  /** Names without a request id, which are read too. */
  shared: readonly string[];
  /** The types that need it. */
  types: readonly RequestType[];
  /** The types for which it counts if it is there. */
  optionalFor?: readonly RequestType[];
  /** The step in which it is written. */
  step: "plan" | "review" | "qa" | "handoff";
  /** What it must hold. */
  form: "text" | "analysis" | "cases" | "review" | "report";
}

const F = ["feature", "refactor"] as const;
const FB = [...F, "bugfix"] as const;
const FBC = [...FB, "config"] as const;

export const handoffSpec: EvidenceSpec = {
  id: "handoff",
  title: "Handoff",
  prefix: "txt/handoff-",
  shared: ["txt/handoff.md"],
  types: [...FBC, "docs", "chore"],
  step: "handoff",
  form: "text",
};

const codeReview: EvidenceSpec = {
  id: "code-review",
  title: "Code review",
  prefix: "rd/code-review-",
  shared: ["rd/code-review.md"],
  types: FB,
  step: "review",
  form: "review",
};

/** A small request's code review, which also answers for security, performance and the items that no test shows. */
export const soleReview: EvidenceSpec = { ...codeReview };

/** The one table behind the gates, resume, `next`, verification and the docs. */
export const evidenceTable: readonly EvidenceSpec[] = [
  {
    id: "plan",
    title: "Plan",
    prefix: "rd/tech-doc-",
    shared: ["rd/tech-doc.md"],
    types: F,
    step: "plan",
    form: "text",
  },
  {
    id: "bug-analysis",
    title: "Bug analysis",
    prefix: "rd/bug-analysis-",
    shared: ["rd/bug-analysis.md"],
    types: ["bugfix"],
    step: "plan",
    form: "analysis",
  },
  {
    id: "test-cases",
    title: "Test cases",
    prefix: "qa/test-cases/",
    shared: [],
    types: FB,
    step: "plan",
    form: "cases",
  },
  codeReview,
  {
    id: "security-review",
    title: "Security review",
    prefix: "audit/security-",
    shared: ["audit/security.md", "rd/security-review.md"],
    types: FBC,
    step: "review",
    form: "review",
  },
  {
    id: "perf-baseline",
    title: "Perf baseline",
    prefix: "audit/perf-",
    shared: ["audit/perf.md", "rd/perf-baseline.md"],
    types: F,
    step: "review",
    form: "review",
  },
  {
    id: "test-report",
    title: "Test report",
    prefix: "qa/test-reports/",
    shared: [],
    types: FB,
    step: "qa",
    form: "report",
  },
  {
    id: "security-findings",
    title: "Security findings",
    prefix: "qa/security-findings-",
    shared: ["qa/security-findings.md"],
    types: FBC,
    step: "qa",
    form: "review",
  },
  {
    id: "performance-findings",
    title: "Performance findings",
    prefix: "qa/performance-findings-",
    shared: ["qa/performance-findings.md"],
    types: F,
    optionalFor: ["bugfix"],
    step: "qa",
    form: "review",
  },
  handoffSpec,
];

/** The evidence that the gates of a type read, needed or optional. */
export function evidenceFor(type: RequestType, small = false): EvidenceSpec[] {
  if (small) return [soleReview];
  return evidenceTable.filter(
    ({ step, types, optionalFor }) =>
      step !== "handoff" && (types.includes(type) || optionalFor?.includes(type)),
  );
}

/** A request's own path for a piece of evidence, under its session folder. */
export function evidencePath({ prefix }: EvidenceSpec, requestId: string): string {
  return `${prefix}${fileStem(requestId)}.md`;
}
