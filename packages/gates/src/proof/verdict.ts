import { kindOf } from "../check-names.js";
import type { RequestType } from "../documents/vocabulary.js";
import type { Change } from "../facts.js";
import type { CheckResult, Proof } from "./proof.js";

export function needsProof(type: RequestType): boolean {
  return type === "feature" || type === "bugfix";
}

/** Whether a result holds: it passed, fails only as the base does, or ran no test where there were none. */
export function holds({ name, status, excused, hadTests }: CheckResult): boolean {
  return (
    status === "passed" ||
    excused === true ||
    (status === "no-tests" && !(hadTests && kindOf(name) === "test"))
  );
}

export function isOnlyTestsAndDocs(changes: readonly Change[]): boolean {
  return changes.every((change) => change.class === "test" || change.class === "docs");
}

/** Why a change is not shown to work, if it is not. */
export function whyUnproven(
  { counts, doubts }: Proof,
  changes: readonly Change[],
): string | undefined {
  if (isOnlyTestsAndDocs(changes)) return "Nothing has changed but tests and docs.";
  if (counts.proving > 0) return undefined;
  return ["No test fails without the change and passes with it.", ...doubts].join(" ");
}

export type ProofVerdict = "proven" | "unproven" | "failing";

/** The verdict of `peaks prove`. `excuses` is what a request's user has agreed to. */
export function verdictOf(
  proof: Proof,
  type: RequestType,
  changes: readonly Change[],
  excuses: { losses?: boolean; noProof?: boolean } = {},
): ProofVerdict {
  const hasLosses = proof.counts.lost > 0 && !excuses.losses;
  if (
    hasLosses ||
    proof.counts.broken > 0 ||
    proof.tests.flaky.some(({ isNew }) => isNew) ||
    !proof.results.every(holds)
  )
    return "failing";
  return needsProof(type) && !excuses.noProof && whyUnproven(proof, changes)
    ? "unproven"
    : "proven";
}
