import { expect, test } from "vitest";
import { failedOnlyByCoverage } from "../src/threshold.js";

const c8 = "ERROR: Coverage for lines (33.33%) does not meet global threshold (90%)";
const tox = [
  "ERROR: Coverage failure: total of 50 is less than fail-under=90",
  "FAIL Required test coverage of 90% not reached. Total coverage: 50.00%",
  "  py: FAIL code 1 (1.69=setup[0.12]+cmd[1.57] seconds)",
  "  evaluation failed :( (1.75 seconds)",
].join("\n");
const simplecov = "Line coverage (50.00%) is below the expected minimum coverage (90.00%).";

test.each([
  [true, `  2 tests passed\n${c8}\nmake: *** [Makefile:2: test] Error 1`],
  [true, `# pass 2\n# fail 0\n${c8}`],
  [true, `=== 1 passed in 0.11s ===\n${tox}`],
  [true, `3 examples, 0 failures\n${simplecov}`],
  [false, `  1 test failed\n${c8}`],
  [false, `  1 uncaught exception\n${c8}`],
  [false, `not ok 2 - two\n${c8}`],
  [false, `=== 1 failed, 1 passed in 0.11s ===\n${tox}`],
  [false, `=== 1 error in 0.11s ===\n${tox}`],
  [false, `FAILED (failures=1)\n${tox}`],
  [false, `3 examples, 1 failure\n${simplecov}`],
  [false, "expected 2"],
])("only coverage is %s of %j", (expected, output) => {
  expect(failedOnlyByCoverage(output.split("\n"))).toBe(expected);
});
