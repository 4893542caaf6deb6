import type { TestResult } from "@peaks/checks";
import { isIn, OUTSIDE_TESTS, WHOLE_FILE } from "@peaks/checks";
import type { TestLists } from "@peaks/gates";
import { byList, type Test } from "@peaks/gates";
import { keyOf, nameSome, titleOf } from "@peaks/text";
import { assertsSomething, isSameTest } from "./source/asserts.js";
import type { Sources } from "./source/sources.js";
import { excerpt, linesBeyond } from "./source/test-body.js";
import { Trial } from "./trial.js";

// The comparison is a pure function of test results and of the tests' text.

/** The runs of one check. A trial that was not needed is empty. */
export interface Trials {
  /** The change, in the user's own tree: the full run, and its doubtful tests once more. */
  now: Trial;
  again: Trial;
  /** In the copy: the new tests on the old program, and the old tests on the new one. */
  newOnOld: Trial;
  oldOnNew: Trial;
  /** The base as it was, and the same with some tests' new text in place of their old. */
  base: Trial;
  transplanted: Trial;
  /** The whole change in the copy, which shows whether the copy treats a test as the user's tree does. */
  controls: Trial[];
}

export function startTrials(now: Trial): Trials {
  const none = new Trial();
  return {
    now,
    again: none,
    newOnOld: none,
    oldOnNew: none,
    base: none,
    transplanted: none,
    controls: [],
  };
}

/** The trials of one check, with what it takes to judge them. */
export interface Compared extends Trials {
  sources: Sources;
  /** A bugfix may be shown by a test that only no longer crashes. */
  isFix: boolean;
  /** Whether a name that failed to load is the project's own, and no third party's. */
  isOwnModule(name: string): boolean;
}

const missingName =
  /is not a (function|constructor)|is not defined|has no attribute|cannot import name|does not provide an export|Cannot find (module|package)|No module named|Failed to (load|resolve)|NoSuchMethod/;
const missingPackage = /(?:Cannot find (?:module|package)|No module named) '([^./#'][^']*)'/;

/** The tests that pass on the change and fail on the old program. */
export function failingWithout({ now, newOnOld }: Trials): TestResult[] {
  return now.with("passed").filter((test) => newOnOld.fails(test));
}

function isWeak({ newOnOld }: Trials, test: Test): boolean {
  const { status, message = "" } = newOnOld.of(test) ?? {};
  return status === "absent" || missingName.test(message.slice(0, 400));
}

/** Why a test that fails without the change still proves nothing. `""` is a reason that nobody need hear. */
export function objection(compared: Compared, test: Test): string | undefined {
  const { sources, isFix, newOnOld, isOwnModule } = compared;
  const weak = isWeak(compared, test);
  if (test.name.endsWith("(documentation)") || !sources.isTestFile(test.file)) return "";
  if (weak && !sources.isTouched(test) && newOnOld.of(test)?.status === "absent") return "";
  if ((weak || (!isFix && sources.isTitled(test))) && !sources.asserts(test))
    return weak ? "asserts nothing" : "asserts nothing, which is enough only for a bugfix";
  // Whatever throws at the top of a file keeps all of its later assertions from running.
  if (weak && test.name === OUTSIDE_TESTS && !sources.addsAssertion(test.file))
    return "asserts nothing";
  const name = missingPackage.exec(newOnOld.of(test)?.message ?? "")?.[1];
  return name && !isOwnModule(name) ? `only lacks the package ${name} there` : undefined;
}

/** The old tests that fail on the new program. One that no longer loads is known only from the base. */
export function brokenOldForms({ oldOnNew, base }: Trials): TestResult[] {
  return base.with("passed").filter((test) => oldOnNew.fails(test));
}

/** The number of a process or a thread, which is short on a machine that has just started. */
const PROCESS_ID =
  /(\bthread '[^']*' \(|\(node:|\b(?:[pt]id|process|goroutine|thread|worker)[ =:#-]{1,2})\d+/gi;

/** A failure's first words, without what differs from run to run. */
const gist = (message = ""): string =>
  message
    .replace(/\n\s+at [\s\S]*/, "")
    .replace(PROCESS_ID, "$1")
    .replace(
      /\d{4}-\d\d-\d\d[T ][\d:.]+|\b\d\d:\d\d:[\d.]+|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/g,
      "",
    )
    .replace(/\S*[/\\]\S*|0x\w+|[\d.]+ ?m?s\b|\d{5,}/g, "")
    .replace(/\s+/g, " ")
    .slice(0, 200);

/** Whether a test fails in a trial as it does in the user's tree. */
export function failsAlike({ now }: Trials, trial: Trial, test: Test): boolean {
  return (
    trial.of(test)?.status === "failed" &&
    gist(trial.of(test)?.message) === gist(now.of(test)?.message)
  );
}

/** A copy in which nothing passes, or which fails a test in a way of its own, says nothing of the base. */
function wasFailing(compared: Compared, test: Test): boolean {
  const { base, controls, sources } = compared;
  if (
    sources.isTouched(test) ||
    base.of(test)?.status !== "failed" ||
    base.with("passed").length === 0
  )
    return false;
  return [base, ...controls].some((trial) => failsAlike(compared, trial, test));
}

/** What an old test is called in the change: the same, the same in another file, or another title over the same text. */
function successorOf({ now, oldOnNew, base, sources }: Compared, old: Test): Test | undefined {
  if (now.tests.length > 0 && /^(passed|failed)$/.test(now.of(old)?.status ?? "")) return old;
  const before = sources.body("old", old);
  const fresh = now
    .with("passed")
    .filter((test) => sources.isChanged(test.file) && !base.passes(test) && !oldOnNew.passes(test));
  const isAlike = (test: Test): boolean => {
    const after = sources.body("new", test);
    return !!before && !!after && isSameTest(test.file, before, after, 1);
  };
  return fresh.find(({ name }) => name === old.name) ?? fresh.find(isAlike);
}

const named = ({ file, name }: Test): Test => ({ file, name });

/** Whether a test's file or package is broken as a whole, so that it is not known to be gone. */
function isUnloaded({ broken }: TestLists, test: Test): boolean {
  return broken.some(({ file, name }) => name === WHOLE_FILE && isIn(file, test.file));
}

/** Sorts the old tests that the change breaks into `rewritten` and `lost`. */
function judgeOldForms(compared: Compared, lists: TestLists): void {
  const { now, newOnOld, transplanted, sources } = compared;
  for (const old of brokenOldForms(compared)) {
    const test = successorOf(compared, old);
    if (test ? !now.passes(test) : isUnloaded(lists, old)) continue;
    // A whole command does not say which of its tests fail, so it may be any that the change drops.
    const dropped = old.file === "" ? sources.dropped() : [];
    const lose = (message: string): unknown => lists.lost.push({ ...named(old), message });
    if (dropped.length > 0) lists.lost.push(...dropped);
    else if (!test) lose(now.of(old)?.status === "skipped" ? "skipped" : "gone");
    else if (!newOnOld.fails(test) || transplanted.passes(test) || !sources.asserts(test))
      lose("edited to pass either way");
    else if (old.name === OUTSIDE_TESTS && sources.dropsTopAssertion(old.file))
      lose("one of its assertions is gone");
    else {
      const oldName = keyOf(test) === keyOf(old) ? undefined : titleOf(old);
      const [before, after] = [sources.body("old", old), sources.body("new", test)].map(excerpt);
      lists.rewritten.push({ ...named(test), oldName, before, after });
    }
  }
}

/**
 * Does the same for the old hooks that assert something after the tests, and fail on the change. Runners
 * report one as its file, its group or a test that the base lacks, and Mocha gives one at the root no file.
 */
function judgeOldHooks(compared: Compared, lists: TestLists): void {
  const { now, base, oldOnNew, newOnOld, sources } = compared;
  const known = [...brokenOldForms(compared), ...base.with("failed"), ...now.with("failed")];
  const explained = new Set(known.map(({ file }) => file));
  for (const hook of oldOnNew.with("failed")) {
    const worked = base.with("passed").some(({ file }) => !hook.file || file === hook.file);
    if (!worked || explained.has(hook.file)) continue;
    const [old, fresh] = [
      sources.checkingHooks("old", hook.file),
      sources.checkingHooks("new", hook.file),
    ];
    const [before, after] = [old.join("\n"), fresh.join("\n")];
    const editsAssertion = assertsSomething(
      hook.file,
      linesBeyond(before, after).join("\n"),
      before,
    );
    // Vitest gives no cause for a group's hook, which any failing test of its file would then hide.
    const failsWithout = newOnOld
      .with("failed")
      .some((test) => test.file === hook.file && (!now.passes(test) || !hook.message));
    const lose = (message: string): unknown => lists.lost.push({ ...named(hook), message });
    if (fresh.length < old.length) lose("a hook's assertion is gone");
    else if (editsAssertion && !failsWithout) lose("edited to pass either way");
    else if (before !== after)
      lists.rewritten.push({ ...named(hook), before: excerpt(before), after: excerpt(after) });
  }
}

/** Sorts a check's tests into the lists, and says what keeps others out of `proving`. */
export function compare(compared: Compared): {
  lists: TestLists;
  doubts: string[];
  isUnfair: boolean;
} {
  const { now, again, oldOnNew, controls, sources } = compared;
  const lists = byList((): Test[] => []);
  const flaky = (test: Test): unknown =>
    lists.flaky.push({ ...named(test), isNew: sources.isTouched(test) || undefined });
  for (const test of now.with("failed")) {
    if (again.passes(test)) flaky(test);
    else if (wasFailing(compared, test)) lists.alreadyFailing.push(named(test));
    else lists.broken.push({ ...named(test), message: test.message });
  }

  const [doubts, unfair]: [Map<string, string[]>, string[]] = [new Map(), []];
  for (const test of failingWithout(compared)) {
    const reason = objection(compared, test);
    const ran = controls.filter((trial) => trial.of(test) && trial.of(test)?.status !== "skipped");
    const passes = ran.filter((trial) => trial.passes(test)).length;
    if (reason) doubts.set(reason, [...(doubts.get(reason) ?? []), titleOf(test)]);
    if (reason !== undefined || compared.transplanted.passes(test)) continue;
    if (again.of(test)?.status === "failed" || (passes > 0 && passes < ran.length)) flaky(test);
    else if (passes === 0) unfair.push(titleOf(test));
    else lists.proving.push({ ...named(test), byNotLoading: isWeak(compared, test) || undefined });
  }

  judgeOldForms(compared, lists);
  judgeOldHooks(compared, lists);
  const isGone = (test: Test): boolean =>
    !/^(passed|failed)$/.test(now.of(test)?.status ?? "") && !isUnloaded(lists, test);
  lists.removed = oldOnNew
    .with("passed")
    .filter((test) => isGone(test) && (test.name !== WHOLE_FILE || !now.of(test)))
    .map(named);
  const said = controls.flatMap((trial) =>
    failingWithout(compared).flatMap((test) => trial.of(test)?.message || []),
  )[0];
  return {
    lists,
    isUnfair: unfair.length > 0,
    doubts: [
      ...[...doubts].map(
        ([reason, titles]) => `${nameSome(titles, 3)} fails without the change, but ${reason}.`,
      ),
      ...(unfair.length > 0
        ? [
            `The comparison is not fair to ${nameSome(unfair, 3)}, which fails in a copy of the project even with the change${said ? `: ${gist(said).trim()}` : "."}`,
          ]
        : []),
    ],
  };
}
