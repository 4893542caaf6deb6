import * as v from "valibot";

/**
 * `voided`: files changed while it ran. `unreported`: its runner died without a report.
 * `foreign`: it would test another checkout's code.
 */
export const checkStatuses = [
  "passed",
  "failed",
  "timed-out",
  "not-found",
  "voided",
  "interrupted",
  "no-tests",
  "unreported",
  "foreign",
] as const;

const text = v.optional(v.string());
const flag = v.optional(v.boolean());

/** A check's result for the code as it stands, from a fresh run or an earlier one. */
export const CheckResult = v.object({
  name: v.string(),
  command: v.string(),
  status: v.picklist(checkStatuses),
  /** Absent for a command that gives only an exit status. */
  tests: v.optional(v.object({ passed: v.number(), failed: v.number(), skipped: v.number() })),
  /** Why it did not pass, in about a kilobyte, and the path of its log. */
  detail: text,
  log: text,
  /** It fails only as the base does. */
  excused: flag,
  /** It fails only by tests that the lists of its proof name. */
  isItemized: flag,
  /** It ran no test, though the base has some. */
  hadTests: flag,
  /** A wider check ran its tests in its place. */
  isCovered: flag,
});
export type CheckResult = v.InferOutput<typeof CheckResult>;

export const Test = v.object({
  file: v.string(),
  name: v.string(),
  /** For a broken test, the check that it failed in. */
  check: text,
  /** For a broken test, what it says. For a lost one, what has become of it. */
  message: text,
  /** For a proving test: on the base it did not load, or found something missing, which is weak evidence. */
  byNotLoading: flag,
  /** For a flaky test: the change added or edited it. */
  isNew: flag,
  /** For a rewritten or broken test: its text, and its old name if that differs. */
  before: text,
  after: text,
  oldName: text,
});
export type Test = v.InferOutput<typeof Test>;

export const listNames = [
  "proving",
  "broken",
  "lost",
  "rewritten",
  "removed",
  "alreadyFailing",
  "flaky",
] as const;
export type ListName = (typeof listNames)[number];
export type TestLists = Record<ListName, Test[]>;

export const listLabels: Record<ListName, string> = {
  proving: "proving",
  broken: "broken",
  lost: "lost",
  rewritten: "rewritten",
  removed: "removed",
  alreadyFailing: "already failing",
  flaky: "flaky",
};

/** What the tests of each list have in common. */
export const listMeanings: Record<ListName, string> = {
  proving: "fail without the change, pass with it",
  broken: "fail with the change",
  lost: "failed with the change, and no longer say so",
  rewritten: "had to be changed to pass",
  removed: "gone or renamed, though they would still pass",
  alreadyFailing: "fail without the change too",
  flaky: "passed and failed on the same code",
};

/** A value for each list. */
export function byList<T>(make: (name: ListName) => T): Record<ListName, T> {
  return {
    proving: make("proving"),
    broken: make("broken"),
    lost: make("lost"),
    rewritten: make("rewritten"),
    removed: make("removed"),
    alreadyFailing: make("alreadyFailing"),
    flaky: make("flaky"),
  };
}

/** What a name in the test cases stands for. `twins` are tests of that name in several files. */
const Named = v.object({
  status: v.picklist(["proving", "passed", "failed", "skipped", "missing", "twins"]),
  tests: v.array(Test),
});

/** What came of running a change's checks and comparing its tests with the base. */
export const Proof = v.object({
  results: v.array(CheckResult),
  /** In a ledger the lists are cut, and `counts` has their real sizes. */
  tests: v.object(byList(() => v.array(Test))),
  counts: v.object(byList(() => v.number())),
  named: v.record(v.string(), Named),
  /** Why some test that fails without the change proves nothing. */
  doubts: v.array(v.string()),
});
export type Proof = v.InferOutput<typeof Proof>;
