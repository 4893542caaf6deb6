import type { Problem } from "./problems.js";
import { isWaived, sortProblems } from "./problems.js";
import { rootIsClean, somethingChanged, typeFits } from "./rules/change.js";
import { checkKey, checksPass, coverageSuffices } from "./rules/checks.js";
import { userConfirmed } from "./rules/confirmation.js";
import {
  evidenceHolds,
  handedOffThisCode,
  karpathyReadable,
  prdFilledIn,
} from "./rules/documents.js";
import { refactorInOrder, rolesInOrder, verdictAccepted } from "./rules/order.js";
import type { Rule, Trial } from "./trial.js";
import { checksNeeded } from "./trial.js";

const rules: Rule[] = [
  rolesInOrder,
  refactorInOrder,
  verdictAccepted,
  prdFilledIn,
  evidenceHolds,
  karpathyReadable,
  handedOffThisCode,
  somethingChanged,
  typeFits,
  checksPass,
  coverageSuffices,
  rootIsClean,
  userConfirmed,
  ({ observed }) => [...(observed?.linked ?? [])],
];

/** The checks that a gate needs and that are not waived for this code. */
export function checksToRun(trial: Trial, available: readonly string[]): string[] {
  const { request, code } = trial;
  return checksNeeded(trial, available).filter(
    (name) => !isWaived({ key: checkKey(name) }, request, code),
  );
}

/** Everything that stands in the way of a gate and is not waived. None means that it passes. */
export function judge(trial: Trial): Problem[] {
  const { request, code, observed } = trial;
  const problems = rules
    .flatMap((rule) => rule(trial))
    .filter((problem) => !isWaived(problem, request, code));
  if (problems.length > 0 || !observed) return sortProblems(problems);
  // Checks are skipped when a gate is sure to refuse. If it would then pass, they are still owed.
  return checksToRun(trial, observed.available)
    .filter((name) => !observed.results.some((result) => result.name === name))
    .map((name) => ({
      code: "CHECK_FAILED",
      message: `The ${name} check has not run on this code. Try again.`,
    }));
}
