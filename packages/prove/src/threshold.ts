/** How c8, nyc, jest, vitest, coverage.py, SimpleCov, JaCoCo and the like say that coverage is too low. */
const tooLow =
  /\bcoverage\b.*\b(threshold|fail-under|not (been )?(reached|met)|below|less than|too low)|\bthreshold\b.*\bnot met\b/i;

/** A count of failed tests, TAP's or Go's word for one, or an exception. A wrapper's bare "failed" is none. */
const failedTest =
  /\b[1-9]\d* ((test|spec)s? )?(fail|error|uncaught|unhandled)|\b(fail(ed|ures?)?|errors)[:= ]+[1-9]|^\s*(not ok|--- FAIL|Traceback|at .+:\d+)|Assertion\w*Error/i;

/** Whether a command's output shows a missed coverage threshold, and no test that failed. */
export function failedOnlyByCoverage(output: readonly string[]): boolean {
  const rest = output.filter((line) => !tooLow.test(line));
  return rest.length < output.length && !rest.some((line) => failedTest.test(line));
}
