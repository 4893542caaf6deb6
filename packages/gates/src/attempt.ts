import { kindOf } from "./check-names.js";
import { isLight } from "./documents/vocabulary.js";
import type { Code, RequestFacts, Rules } from "./facts.js";
import { atLeast, type Gate } from "./gates.js";
import { hasReached } from "./ledger/state.js";
import type { Problem } from "./problems.js";
import type { CheckResult, Proof } from "./proof/proof.js";
import type { Size } from "./small.js";
import { documentedVerdict, type WeighedVerdict, weigh } from "./verdict.js";

/** What a gate needs beyond the documents and the code. Gathering it runs the project's checks. */
export interface Observations {
  /** The gate that they were gathered for. */
  gate: Gate;
  /** The names of the checks that the change can affect. */
  available: readonly string[];
  /** The test checks nearest to the changed source, and the changed source that has none. */
  direct?: readonly string[];
  uncovered?: readonly { folder: string; files: readonly string[] }[];
  /** Present if the gate uses the project's checks. */
  rules?: Rules;
  results: readonly CheckResult[];
  /** Absent if no tests were to be compared. */
  proof?: Proof;
  /** Present for a small request. */
  size?: Size;
  coverage?: { percent: number; needed: number; of: "the plan's scope" | "the project" };
  /** Another refactor that is being implemented in this worktree. */
  rivalRefactor?: string;
  /** New source that the change imports and that an ignore rule would keep out of its commit. */
  ignoredSource?: readonly { path: string; importer: string }[];
  /** What linked features, such as OpenSpec, object to. */
  linked?: readonly Problem[];
}

/** What the user and the mode say about a try at a gate. */
export interface Consent {
  /** Which gates need the user's word. */
  asks?: "main" | "all";
  confirm?: boolean;
  /** Why outdated documents still hold. */
  reaffirm?: string;
}

/** One try at one gate. */
export interface Attempt extends Consent {
  request: RequestFacts;
  code: Code;
  gate: Gate;
  /** `advance` records the states in order itself, and needs the test cases with the plan. */
  by: "advance" | "transition";
  /** Absent when only the documents and the code are judged. */
  observed?: Observations;
}

export type Rule = (attempt: Attempt) => Problem[];

/** The verdict that passing this gate would issue or rely on. */
export function verdictAt({ request, gate }: Attempt): WeighedVerdict | undefined {
  if (!atLeast(gate, "verdict-issued") || isLight(request.state.type)) return undefined;
  return weigh(request, documentedVerdict(request, true));
}

/** Whether a refactor has yet to be judged on coverage, rivals and the user's word. */
export function awaitsApproval({ state }: RequestFacts): boolean {
  if (state.type !== "refactor" || state.refactorApproved) return false;
  return state.reached !== undefined || !hasReached(state, "rd", "spec-locked");
}

/** Whether a gate is the one at which a refactor is approved. */
export function approvesRefactor({ request, gate }: Attempt): boolean {
  return gate === "spec-locked" && awaitsApproval(request);
}

/** The checks that a gate needs to have passed, out of those that the change can affect. */
export function checksNeeded(attempt: Attempt, available: readonly string[]): string[] {
  if (approvesRefactor(attempt)) return available.filter((name) => kindOf(name) === "coverage");
  if (!atLeast(attempt.gate, "implemented")) return [];
  const verdict = verdictAt(attempt);
  // QA must be able to return work whose tests fail.
  if (verdict && verdict.leadsTo !== "accept") return [];
  return available.filter((name) => kindOf(name) !== "coverage");
}
