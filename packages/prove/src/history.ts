import { isIn, type TestResult, WHOLE_FILE } from "@peaks/checks";
import type { Test, TestLists } from "@peaks/gates";
import { keyOf } from "@peaks/text";
import { isSameTest } from "./source/asserts.js";
import type { Sources } from "./source/sources.js";
import { excerpt } from "./source/test-body.js";

/** A test that was broken when the same work was tried before. */
export interface EarlierFailure extends Pick<Test, "file" | "name" | "check"> {
  /** Its text then, if that could be found. */
  body?: string;
  /** Whether nothing has changed since, or nothing but tests. */
  since: "nothing" | "tests" | "program";
}

/**
 * Adds what earlier tries say. A test that failed then is lost if it is gone or skipped, rewritten if
 * only tests were edited to make it pass, and flaky if nothing was.
 */
export function withHistory(
  lists: TestLists,
  earlier: readonly EarlierFailure[],
  results: readonly TestResult[],
  sources: Sources,
): TestLists {
  const statuses = new Map(results.map((test) => [keyOf(test), test.status]));
  const added: Pick<TestLists, "lost" | "rewritten" | "flaky"> = {
    lost: [],
    rewritten: [],
    flaky: [],
  };
  const known = new Set([...lists.lost, ...lists.rewritten, ...lists.flaky].map(keyOf));
  for (const { body, since, check, ...test } of earlier) {
    const isRenamed = (other: TestResult): boolean =>
      other.status === "passed" &&
      sources.isChanged(other.file) &&
      (other.name === test.name ||
        (!!body && isSameTest(other.file, body, sources.body("new", other) ?? "", 1)));
    const hasLoaded =
      test.name === WHOLE_FILE &&
      results.some(({ file }) => isIn(test.file, file) || test.file === "");
    const status = statuses.get(keyOf(test));
    if (known.has(keyOf(test)) || status === "failed" || hasLoaded) continue;
    known.add(keyOf(test));
    const successor = status === "passed" ? test : results.find(isRenamed);
    if (!successor) added.lost.push({ ...test, message: status ? "skipped" : "gone" });
    else if (since === "nothing")
      added.flaky.push({ ...test, check, isNew: sources.isTouched(test) || undefined });
    else if (since === "tests")
      added.rewritten.push({
        file: successor.file,
        name: successor.name,
        before: body,
        after: excerpt(sources.body("new", successor)),
      });
  }
  const flaky = new Set(added.flaky.map(keyOf));
  return {
    ...lists,
    proving: lists.proving.filter((test) => !flaky.has(keyOf(test))),
    lost: [...lists.lost, ...added.lost],
    rewritten: [...lists.rewritten, ...added.rewritten],
    flaky: [...lists.flaky, ...added.flaky],
  };
}
