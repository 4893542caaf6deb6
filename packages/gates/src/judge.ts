import { type Attempt, checksNeeded, type Rule } from "./attempt.js";
import { atLeast } from "./gates.js";
import { isWaived, obstacleProblem, type Problem, sortProblems } from "./problems.js";
import { rootIsClean, somethingChanged, sourceIsVisible, typeFits } from "./rules/change.js";
import { checkKey, checksPass, coverageSuffices, sourceIsCovered } from "./rules/checks.js";
import { userConfirmed } from "./rules/confirmation.js";
import { documentsHold } from "./rules/evidence.js";
import { refactorInOrder, rolesInOrder, verdictAccepted } from "./rules/order.js";
import { changeIsProven, itemsAreProven } from "./rules/proof.js";

const rules: Rule[] = [
  rolesInOrder,
  refactorInOrder,
  verdictAccepted,
  documentsHold,
  somethingChanged,
  typeFits,
  sourceIsVisible,
  sourceIsCovered,
  checksPass,
  changeIsProven,
  itemsAreProven,
  coverageSuffices,
  rootIsClean,
  userConfirmed,
  ({ observed }) => [...(observed?.linked ?? [])],
];

/** The checks that a gate needs and that are not waived for this code. */
export function checksOwed(attempt: Attempt, available: readonly string[]): string[] {
  const { request, code } = attempt;
  return checksNeeded(attempt, available).filter(
    (name) => !isWaived({ key: checkKey(name) }, request, code),
  );
}

/** What keeps a gate from even being judged. Until there is code to judge, it can be on any branch. */
export function obstacleAt({ request, code, gate }: Attempt): Problem | undefined {
  const problem = obstacleProblem(request, code);
  return problem?.code === "WRONG_BRANCH" && !atLeast(gate, "implemented") ? undefined : problem;
}

/** Everything that stands in the way of a gate and is not waived. None means that it passes. */
export function judge(attempt: Attempt): Problem[] {
  const { request, code, observed } = attempt;
  const obstacle = obstacleAt(attempt);
  if (obstacle) return [obstacle];
  const problems = rules
    .flatMap((rule) => rule(attempt))
    .filter((problem) => !isWaived(problem, request, code));
  if (problems.length > 0 || !observed) return sortProblems(problems);
  // Checks are skipped when a gate is sure to refuse. If it would then pass, they are still owed.
  return checksOwed(attempt, observed.available)
    .filter((name) => !observed.results.some((result) => result.name === name))
    .map((name) => ({
      code: "CHECK_FAILED",
      message: `The ${name} check has not run on this code. Try again.`,
    }));
}
