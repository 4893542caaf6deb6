import { approvesRefactor, type CheckResult, checksNeeded, type Rule } from "../attempt.js";
import { isLight } from "../documents/vocabulary.js";
import { atLeast } from "../gates.js";
import type { Problem } from "../problems.js";

/** A waiver of the changed-only tests holds for the full suite on the same code. */
export function checkKey(name: string): string {
  return `check:${name === "testChanged" ? "test" : name}`;
}

const failures = {
  failed: "failed",
  "timed-out": `timed out (checkTimeoutSeconds in .peaks/config.json sets the limit)`,
  "not-found": "needs a program that was not found; install the project's dependencies",
  interrupted: "was interrupted",
  voided:
    "proves nothing, as files changed while it ran. Run it again, and git-ignore whatever it rewrites",
};

function checkProblem({ name, command, status, detail, logPath }: CheckResult): Problem[] {
  if (status === "passed") return [];
  const message = `The ${name} check (${command}) ${failures[status]}.${detail ? `\n${detail}` : ""}`;
  return [{ code: "CHECK_FAILED", path: logPath, key: checkKey(name), perCode: true, message }];
}

const advice = (name: string): string =>
  `Set "checks": {"${name}": "<command>"} in .peaks/config.json`;

export const checksPass: Rule = (attempt) => {
  const { request, gate, observed } = attempt;
  if (!observed) return [];
  const needsTests =
    atLeast(gate, "implemented") && !isLight(request.state.type) && request.state.type !== "config";
  const untested: Problem = {
    code: "CHECK_FAILED",
    key: "no-tests",
    message: `The project has no test command. ${advice("test")}, or add a test script.`,
  };
  const needed = checksNeeded(attempt, observed.available);
  return [
    ...(needsTests && !observed.available.includes("test") ? [untested] : []),
    ...observed.results.filter(({ name }) => needed.includes(name)).flatMap(checkProblem),
  ];
};

export const coverageSuffices: Rule = (attempt) => {
  const { observed } = attempt;
  if (!observed || !approvesRefactor(attempt)) return [];
  const { coverage, available, results } = observed;
  const low = (message: string): Problem[] => [{ code: "COVERAGE_LOW", key: "coverage", message }];
  if (!available.includes("coverage")) {
    return low(
      `A refactor needs a coverage check. ${advice("coverage")}, beside the other checks, as that key replaces all that peaks detects.`,
    );
  }
  if (!results.some(({ name, status }) => name === "coverage" && status === "passed")) return [];
  if (!coverage)
    return low(
      "The coverage check wrote no lines to coverage/lcov.info or coverage/coverage-summary.json.",
    );
  if (coverage.percent >= coverage.needed) return [];
  const percent = Math.floor(coverage.percent * 10) / 10;
  return low(
    `Line coverage of ${coverage.of} is ${percent}%, and a refactor needs ${coverage.needed}%. Add tests first.`,
  );
};
