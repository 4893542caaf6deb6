import { isLight } from "./documents/vocabulary.js";
import type { Code, RequestFacts } from "./facts.js";
import { hasReached } from "./facts.js";
import type { Gate } from "./gates.js";
import { atLeast } from "./gates.js";
import type { Problem } from "./problems.js";
import type { Ruling } from "./verdict.js";
import { documentedVerdict, ruling } from "./verdict.js";

export interface CheckResult {
  name: string;
  command: string;
  /** `voided`: files changed while it ran. */
  status: "passed" | "failed" | "timed-out" | "not-found" | "voided";
  /** The end of a failure's output, or the files that changed. */
  detail?: string;
  logPath?: string;
}

/** What a gate needs beyond the documents and the code. Gathering it runs the project's checks. */
export interface Observations {
  /** The names of the checks that the project has. */
  available: readonly string[];
  /** How the checks differ from those that the request began with, a sentence each. */
  altered: readonly string[];
  results: readonly CheckResult[];
  coverage?: { percent: number; needed: number; of: "the plan's scope" | "the project" };
  /** Another refactor that is being implemented in this worktree. */
  rivalRefactor?: string;
  /** What linked features, such as OpenSpec, object to. */
  linked: readonly Problem[];
}

/** One try at one gate. */
export interface Trial {
  request: RequestFacts;
  code: Code;
  gate: Gate;
  /** `advance` records the states in order itself, and needs the test cases with the plan. */
  by: "advance" | "transition";
  /** Which gates need the user's word. */
  asks?: "main" | "all";
  confirm?: boolean;
  reaffirm?: boolean;
  /** Absent when only the documents and the code are judged. */
  observed?: Observations;
}

export type Rule = (trial: Trial) => Problem[];

/** The verdict that passing this gate would issue or rely on. */
export function pendingRuling({ request, gate }: Trial): Ruling | undefined {
  if (!atLeast(gate, "verdict-issued") || isLight(request.type)) return undefined;
  return ruling(request, documentedVerdict(request, true));
}

/** Whether a refactor has yet to be judged on coverage, rivals and the user's word. */
export function awaitsApproval(request: RequestFacts): boolean {
  const { reached, refactorApproved } = request.proof;
  if (request.type !== "refactor" || refactorApproved) return false;
  return reached !== undefined || !hasReached(request, "rd", "spec-locked");
}

/** The checks that a gate needs to have passed, out of those that the project has. */
export function checksNeeded(trial: Trial, available: readonly string[]): string[] {
  const { request, gate } = trial;
  if (gate === "spec-locked" && awaitsApproval(request))
    return available.filter((name) => name === "coverage");
  if (!atLeast(gate, "implemented") || isLight(request.type)) return [];
  const verdict = pendingRuling(trial);
  // QA must be able to return work whose tests fail.
  if (verdict && verdict.decision !== "accept") return [];
  const tests = !verdict && available.includes("testChanged") ? "testChanged" : "test";
  return ["typecheck", "lint", tests].filter((name) => available.includes(name));
}
