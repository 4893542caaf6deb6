import type { TestResult } from "@peaks/checks";
import fc from "fast-check";
import { expect, test } from "vitest";
import { type Compared, compare, failsAlike, startTrials } from "../src/compare.js";
import { Trial } from "../src/trial.js";

type Mark = "+" | "-" | "s" | " " | "?";
const trials = ["now", "again", "newOnOld", "oldOnNew", "base", "control"] as const;
type Marks = Partial<Record<(typeof trials)[number], Mark>>;
const statuses = { "+": "passed", "-": "failed", s: "skipped" } as const;

/**
 * The lists that one test is in. It passes (+), fails (-) or is skipped (s) in each trial, or its
 * file ran without it (?), or was not run. Another test passes throughout.
 */
function listsOf(marks: Marks, { isTouched = true, asserts = true } = {}): string[] {
  const trial = (mark: Mark = " "): Trial => {
    const tests: TestResult[] = [{ file: "b", name: "other", status: "passed" }];
    if (mark !== " " && mark !== "?") tests.push({ file: "a", name: "it", status: statuses[mark] });
    return mark === " " ? new Trial() : new Trial(["a", "b"], tests);
  };
  const compared: Compared = {
    now: trial(marks.now),
    again: trial(marks.again),
    newOnOld: trial(marks.newOnOld),
    oldOnNew: trial(marks.oldOnNew),
    base: trial(marks.base),
    transplanted: trial(),
    controls: [trial(marks.control)],
    isFix: false,
    isOwnModule: () => true,
    sources: {
      body: () => undefined,
      isChanged: (file) => file === "a" && isTouched,
      isTestFile: () => true,
      isTouched: () => isTouched,
      asserts: () => asserts,
      isTitled: () => true,
      dropped: () => [],
    },
  };
  return Object.entries(compare(compared).lists).flatMap(([list, tests]) =>
    tests.some(({ name }) => name === "it") ? list : [],
  );
}

const brokenOldForm: Marks = { oldOnNew: "-", base: "+" };

test.each<[string[], Marks, Parameters<typeof listsOf>[1]?]>([
  [["proving"], { now: "+", newOnOld: "-", control: "+" }],
  [["proving"], { now: "+", newOnOld: "?", control: "+" }],
  [[], { now: "+", newOnOld: "?", control: "+" }, { isTouched: false }],
  [[], { now: "+", newOnOld: "-", control: "+" }, { asserts: false }],
  [[], { now: "+", newOnOld: "-", control: "-" }],
  [[], { now: "+", newOnOld: "+" }],
  [["broken"], { now: "-", again: "-", base: "-" }],
  [["broken"], { now: "-", again: "-", base: "+" }, { isTouched: false }],
  [["alreadyFailing"], { now: "-", again: "-", base: "-" }, { isTouched: false }],
  [["flaky"], { now: "-", again: "+" }],
  [["lost"], { ...brokenOldForm, now: "?" }],
  [["lost"], { ...brokenOldForm, now: "s" }],
  [["lost"], { ...brokenOldForm, now: "+", newOnOld: "+" }],
  [["proving", "rewritten"], { ...brokenOldForm, now: "+", newOnOld: "-", control: "+" }],
  [["removed"], { now: "?", oldOnNew: "+" }],
])("%j for %j", (lists, marks, text) => {
  expect(listsOf(marks, text)).toEqual(lists);
});

test.each([
  [
    true,
    "thread 'red' (812) panicked at src/a.rs:9:9",
    "thread 'red' (1207) panicked at src/a.rs:11:9",
  ],
  [true, "goroutine 7 [running]", "goroutine 21 [running]"],
  [true, "(node:93) pid=93 refused", "(node:4100) pid=4100 refused"],
  [true, "expired at 2001-02-03T10:00:01.120Z", "expired at 2001-02-03T10:00:04.007Z"],
  [false, "expected 3 to be 5", "expected 4 to be 5"],
])("two failures are alike, %s: %s", (isAlike, first, second) => {
  const test = { file: "a", name: "it" };
  const failing = (message: string) => new Trial(["a"], [{ ...test, status: "failed", message }]);
  expect(failsAlike(startTrials(failing(first)), failing(second), test)).toBe(isAlike);
});

const mark = fc.constantFrom<Mark>("+", "-", "s", " ", "?");
const anyMarks = fc.record(Object.fromEntries(trials.map((name) => [name, mark])));
const anyText = fc.record({ isTouched: fc.boolean(), asserts: fc.boolean() });

test("whatever the results, only a test that was seen to fail and then pass proves, and no failure goes unlisted", () => {
  fc.assert(
    fc.property(anyMarks, anyText, (marks: Marks, text) => {
      const lists = listsOf(marks, text);
      const has = (...names: string[]) => names.some((name) => lists.includes(name));
      if (has("proving"))
        expect([
          marks.now,
          marks.control,
          "-?".includes(`${marks.newOnOld}`),
          text.asserts,
        ]).toEqual(["+", "+", true, true]);
      if (marks.now === "-") expect(has("broken", "flaky", "alreadyFailing")).toBe(true);
      if (has("alreadyFailing")) expect([marks.base, text.isTouched]).toEqual(["-", false]);
      if (marks.base === "+" && marks.oldOnNew === "-" && marks.now !== "-")
        expect(has("lost", "rewritten")).toBe(true);
    }),
    { numRuns: 3000 },
  );
});
