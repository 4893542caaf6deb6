import { commandLine } from "@peaks/text";
import type { Code, RequestFacts } from "./facts.js";
import { codeChangedSince } from "./facts.js";

/** A refusal takes the first of these that applies. */
const problemCodes = [
  "OUT_OF_ORDER",
  "PREREQUISITES_MISSING",
  "NO_CHANGE",
  "TYPE_MISMATCH",
  "STACK_CONFLICT",
  "EVIDENCE_STALE",
  "REVIEW_BLOCKED",
  "CHECK_FAILED",
  "COVERAGE_LOW",
  "ROOT_POLLUTION",
  "REPAIR_CAP_REACHED",
  "CONFIRMATION_REQUIRED",
] as const;

export interface Problem {
  code: (typeof problemCodes)[number];
  path?: string;
  message: string;
  /** Tells this problem from every other, so that a waiver covers it alone. Without one it cannot be waived. */
  key?: string;
  /** A waiver holds only while the code stays the same. */
  perCode?: boolean;
  /** A command that helps. */
  fix?: string;
}

export function isWaived(
  problem: Pick<Problem, "key">,
  { proof }: RequestFacts,
  code: Code,
): boolean {
  return proof.waivers.some(
    ({ key, tree }) => key === problem.key && !(tree && codeChangedSince(code, tree)),
  );
}

export function sortProblems(problems: Problem[]): Problem[] {
  return problems.toSorted((a, b) => problemCodes.indexOf(a.code) - problemCodes.indexOf(b.code));
}

export function transitionCommand(id: string, role: string, state: string): string {
  return commandLine("peaks", "request", "transition", id, "--role", role, "--state", state);
}

export function nextCommand(id: string): string {
  return commandLine("peaks", "next", "--rid", id);
}

export function advanceCommand(id: string, confirm = false): string {
  return commandLine("peaks", "advance", "--rid", id, confirm && "--confirm");
}
