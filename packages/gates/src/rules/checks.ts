import { firstLines, nameSome } from "@peaks/text";
import type { Attempt, Observations } from "../attempt.js";
import { approvesRefactor, type CheckResult, checksNeeded, type Rule } from "../attempt.js";
import { kindOf, sibling } from "../check-names.js";
import { isLight } from "../documents/vocabulary.js";
import { atLeast } from "../gates.js";
import type { Problem } from "../problems.js";

/** A waiver of the changed-only tests holds for the full suite on the same code. */
export function checkKey(name: string): string {
  return `check:${kindOf(name) === "testChanged" ? sibling(name, "test") : name}`;
}

const failures = {
  failed: "failed",
  "timed-out": `timed out (checkTimeoutSeconds in .peaks/config.json sets the limit)`,
  "not-found": "needs a program that was not found; install the project's dependencies",
  interrupted: "was interrupted",
  voided:
    "proves nothing, as files changed while it ran. Run it again, and git-ignore whatever it rewrites",
  "no-tests": "ran no test",
  unreported: "exited with 0, but its runner died before it reported",
  foreign:
    "would test the code of another checkout. Install the project's dependencies in this one",
};

/** The bytes that all of a refusal's failed checks may quote together. */
const ROOM_FOR_DETAILS = 1350;

function checkProblem(
  { name, command, status, detail, log }: CheckResult,
  room: number,
): Problem[] {
  if (status === "passed") return [];
  const quoted = firstLines(detail?.split("\n") ?? [], room);
  const message = [`The ${name} check (${command}) ${failures[status]}.`, ...quoted].join("\n");
  const code = status === "no-tests" || status === "unreported" ? "NO_TESTS_RAN" : "CHECK_FAILED";
  return [{ code, path: log, key: checkKey(name), perCode: true, message }];
}

const advice = (name: string): string =>
  `Set "checks": {"${name}": "<command>"} in .peaks/config.json`;

/** A run of no tests is fine where there were none before, and the change is not one that needs a test there. */
function mayRunNothing(
  { request }: Attempt,
  { direct, results }: Observations,
  result: CheckResult,
): boolean {
  const isTest = ({ name }: CheckResult): boolean => kindOf(name) === "test";
  if (!isTest(result)) return true;
  const needsTest = request.state.type === "feature" || request.state.type === "bugfix";
  const isOnlyHope =
    direct?.includes(result.name) ||
    !results.some((each) => isTest(each) && each.status === "passed");
  return !result.hadTests && !(needsTest && isOnlyHope);
}

export const checksPass: Rule = (attempt) => {
  const { observed } = attempt;
  if (!observed) return [];
  const needed = checksNeeded(attempt, observed.available);
  const bad = observed.results
    .filter(
      ({ name, status }) =>
        status !== "passed" && (needed.includes(name) || kindOf(name) === "build"),
    )
    .filter((result) => result.status !== "no-tests" || !mayRunNothing(attempt, observed, result));
  return bad.flatMap((result) => checkProblem(result, ROOM_FOR_DETAILS / bad.length));
};

export const sourceIsCovered: Rule = ({ request, gate, observed }) => {
  const { type } = request.state;
  if (!observed || !atLeast(gate, "implemented") || isLight(type) || type === "config") return [];
  const { available, uncovered = [] } = observed;
  const hasTests = available.some((name) => kindOf(name) === "test");
  const gaps = hasTests || uncovered.length > 0 ? uncovered : [{ folder: ".", files: [] }];
  return gaps.map(({ folder, files }): Problem => {
    const setting = `Set "projects": {${JSON.stringify(folder)}: {"test": "<command>"}} in .peaks/config.json`;
    const message =
      folder === "." && !hasTests
        ? `The project has no test command. ${advice("test")}, or add a test script.`
        : `No test command covers ${nameSome(files, 3)}. ${setting}, or add tests there.`;
    return {
      code: "CHECK_FAILED",
      key: folder === "." ? "no-tests" : `no-tests:${folder}`,
      message,
    };
  });
};

export const coverageSuffices: Rule = (attempt) => {
  const { observed } = attempt;
  if (!observed || !approvesRefactor(attempt)) return [];
  const { coverage, available, results } = observed;
  const low = (message: string): Problem[] => [{ code: "COVERAGE_LOW", key: "coverage", message }];
  if (!available.some((name) => kindOf(name) === "coverage")) {
    return low(
      `A refactor needs a coverage check. ${advice("coverage")}, beside the other checks, as that key replaces all that peaks detects.`,
    );
  }
  if (!results.some(({ name, status }) => kindOf(name) === "coverage" && status === "passed"))
    return [];
  if (!coverage)
    return low(
      "The coverage check wrote no lines to an lcov.info, a *.lcov or a coverage-summary.json.",
    );
  if (coverage.percent >= coverage.needed) return [];
  const percent = Math.floor(coverage.percent * 10) / 10;
  return low(
    `Line coverage of ${coverage.of} is ${percent}%, and a refactor needs ${coverage.needed}%. Add tests first.`,
  );
};
