import { firstLines, hashText, nameSome, titleOf } from "@peaks/text";
import type { Attempt, Observations, Rule } from "../attempt.js";
import { approvesRefactor, checksNeeded } from "../attempt.js";
import { kindOf, sibling } from "../check-names.js";
import { isLight } from "../documents/vocabulary.js";
import { atLeast } from "../gates.js";
import type { Problem } from "../problems.js";
import { waivedTests } from "../problems.js";
import { isAllManual } from "../proof/acceptance.js";
import type { CheckResult, Proof } from "../proof/proof.js";
import { holds, needsProof } from "../proof/verdict.js";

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
    "proves nothing, as files changed while it ran. Run it again. If it rewrites them every time, git-ignore them",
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

/** Whether a feature or bugfix rests on a check that ran no test. */
function lacksTests(
  { request }: Attempt,
  { direct, results }: Observations,
  { name, status }: CheckResult,
): boolean {
  const hasOthers = results.some(
    (each) => kindOf(each.name) === "test" && each.status !== "no-tests",
  );
  const isNeeded =
    needsProof(request.state.type) &&
    !isAllManual(request) &&
    (direct?.includes(name) || !hasOthers);
  return status === "no-tests" && kindOf(name) === "test" && isNeeded;
}

/** The problem of a check that failed by its tests alone. A waiver of it covers the tests that it names, and no others. */
function testsProblem(
  { request, code }: Attempt,
  { tests }: Proof,
  result: CheckResult,
  room: number,
): Problem[] {
  const waived = waivedTests(request, code);
  const titles = [...tests.broken, ...tests.flaky.filter(({ isNew }) => isNew)]
    .filter(({ check }) => check === result.name)
    .map(titleOf)
    .filter((title) => !waived.has(title));
  const key = `tests:${hashText(titles.join("\n"))}`;
  return titles.length > 0
    ? checkProblem(result, room).map((problem) => ({ ...problem, key, tests: titles }))
    : [];
}

export const checksPass: Rule = (attempt) => {
  const { observed } = attempt;
  if (!observed) return [];
  const { available, results, proof } = observed;
  const needed = checksNeeded(attempt, available);
  const bad = results
    .filter(({ name }) => needed.includes(name) || kindOf(name) === "build")
    .filter((result) => !holds(result) || lacksTests(attempt, observed, result));
  const room = ROOM_FOR_DETAILS / bad.length;
  return bad.flatMap((result) =>
    proof && result.isItemized
      ? testsProblem(attempt, proof, result, room)
      : checkProblem(result, room),
  );
};

export const sourceIsCovered: Rule = ({ request, gate, observed }) => {
  const { type } = request.state;
  if (
    !observed ||
    !atLeast(gate, "implemented") ||
    isLight(type) ||
    type === "config" ||
    isAllManual(request)
  )
    return [];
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
