import { keyOf, sortBy } from "@peaks/text";
import type { TestResult } from "../runners/runner.js";
import type { RunStatus } from "./records.js";

/** All that is known of one of a check's commands once it is over. */
export interface CommandResult {
  /** Its exit status, or why peaks ended it. */
  ending: number | "timed-out" | "interrupted" | "flooded";
  /** Absent if no runner reported. */
  tests?: TestResult[];
  /** The runners that started and never reported. */
  silent: string[];
  /** What is wrong with each report that cannot be read. */
  damage: string[];
  /** The folders of another checkout that it ran code from. */
  strangers: string[];
  /** Its output says that it found no tests, or that a program is missing. */
  saysNoTests: boolean;
  saysNotFound: boolean;
  /** It wrote a coverage report, so a threshold of the project's own may be all that it failed. */
  hasCoverage: boolean;
}

export interface Outcome {
  status: RunStatus;
  /** The cause, where neither the tests nor the output give it. */
  reason?: string;
}

/** The tests that failed. A runner that retries lists each try, and its exit status has the last word. */
export function failuresOf({ tests = [], ending }: CommandResult): TestResult[] {
  const failed = tests.filter(({ status }) => status === "failed");
  if (ending !== 0 || failed.length === 0) return failed;
  const last = new Map(tests.map((test) => [keyOf(test), test.status]));
  return failed.filter((test) => last.get(keyOf(test)) !== "passed");
}

export function outcomeOf(result: CommandResult): Outcome {
  const { ending, tests, silent, damage, strangers } = result;
  if (ending === "flooded")
    return { status: "failed", reason: "It was stopped for printing too much." };
  if (typeof ending !== "number") return { status: ending };
  if (strangers.length > 0) return { status: "foreign", reason: strangers.join("\n") };
  if (damage.length > 0) return { status: "failed", reason: damage.join("\n") };
  if (failuresOf(result).length > 0) return { status: "failed" };
  const hasPasses = tests?.some(({ status }) => status === "passed") === true;
  if (ending === 127 || ending === 9009 || (ending !== 0 && !tests && result.saysNotFound))
    return { status: "not-found" };
  if (!hasPasses && result.saysNoTests) return { status: "no-tests" };
  if (ending !== 0 && !(hasPasses && result.hasCoverage)) return { status: "failed" };
  if (silent.length > 0)
    return { status: "unreported", reason: `There is no report from ${silent.join(", ")}.` };
  return { status: tests && !hasPasses ? "no-tests" : "passed" };
}

/** The outcome of several commands: one that was cut short, else the first that went wrong. One with no tests does not spoil another's pass. */
export function overall(outcomes: readonly Outcome[]): Outcome {
  const rank = ({ status }: Outcome): number => {
    if (status === "interrupted" || status === "timed-out") return 0;
    return status === "passed" ? 2 : status === "no-tests" ? 3 : 1;
  };
  return sortBy(outcomes, rank)[0] ?? { status: "no-tests" };
}
