import { WHOLE_FILE } from "@peaks/checks";
import type { Test } from "@peaks/gates";
import { keyOf, memoize } from "@peaks/text";
import type { Age, Edited } from "../variants.js";
import { functionsIn } from "./added.js";
import { assertsSomething } from "./asserts.js";
import { declaredIn, droppedTests } from "./declared.js";
import { afterHooksIn, dropsTopAssertion } from "./outside.js";
import { bodyOf, linesBeyond } from "./test-body.js";

/** What the tests' text says of them. */
export interface Sources {
  body(age: Age, test: Test): string | undefined;
  isChanged(file: string): boolean;
  /** Whether a file's tests can be run apart from its program, as a doctest's cannot. */
  isTestFile(file: string): boolean;
  /** Whether the change added or edited a test. */
  isTouched(test: Test): boolean;
  asserts(test: Test): boolean;
  /** Whether the lines that the change adds to a file assert something, or are cases in a table. */
  addsAssertion(file: string): boolean;
  dropsTopAssertion(file: string): boolean;
  /** The hooks that assert something after a file's tests. For a file that is gone or unknown, those of all changed files. */
  checkingHooks(age: Age, file: string): string[];
  /** Whether a test's own text is known. A whole command's is, if the change has tests with titles. */
  isTitled(test: Test): boolean;
  /** The old tests that, by their text, are gone or check less. */
  dropped(): Test[];
}

/**
 * `read` gives the text of a file that the change leaves alone, and `defining` that of the test
 * files that may define some functions. A test without a file stands for a
 * whole command, whose text is that of the changed test files.
 */
export function sourcesOf(
  change: readonly Edited[],
  read: (path: string) => string | undefined,
  defining?: (names: string[]) => string[],
): Sources {
  const changed = new Map(change.map((file) => [file.path, file]));
  const textOf = (age: Age, path: string): string | undefined =>
    changed.has(path) ? changed.get(path)?.[age]?.toString() : path && read(path);
  const bodies = new Map<string, string | undefined>();
  const body: Sources["body"] = (age, test) => {
    const key = `${age} ${keyOf(test)}`;
    if (!bodies.has(key)) bodies.set(key, bodyOf(test.file, textOf(age, test.file), test.name));
    return bodies.get(key);
  };
  const testFiles = change.filter((file) => file.class === "test");
  const bare = (text?: string): string | undefined => text?.replace(/\s+/g, "");
  const isKnownLanguage = (path: string): boolean =>
    /\.([cm]?[jt]sx?|py|go|rs|java|kt)$/.test(path);
  const languageOf = (path: string): string =>
    path
      .replace(/.*\./, "")
      .replace(/^[cm]?[jt]sx?$/, "js")
      .replace("kt", "java");
  const addedIn = memoize((language: string) => {
    const program = change.filter(
      (file) => file.class === "source" && languageOf(file.path) === language,
    );
    const namesIn = (age: Age): string[] =>
      program.flatMap((file) => functionsIn(file.path, file[age]?.toString()));
    const old = new Set(namesIn("old"));
    return new Set(namesIn("new").filter((name) => !old.has(name)));
  });
  const surroundingsOf = (path: string) => ({
    elsewhere: defining,
    added: addedIn(languageOf(path)),
  });
  /** The text of the tests that the change adds to a file, or edits there. */
  const writtenIn = (file: Edited | undefined): string => {
    const [before = [], after = []] = file
      ? [declaredIn(file, "old"), declaredIn(file, "new")]
      : [];
    const old = new Set(before.map((test) => bare(test.body)));
    return after.flatMap((test) => (old.has(bare(test.body)) ? [] : test.body)).join("\n");
  };
  return {
    body,
    isTitled: (test) => test.file !== "" || testFiles.some(writtenIn),
    dropped: () => droppedTests(change),
    isChanged: (path) => changed.has(path),
    isTestFile: (path) => changed.get(path)?.class !== "source" || path.endsWith(".rs"),
    isTouched(test) {
      if (!test.file) return testFiles.length > 0;
      if (!changed.has(test.file)) return false;
      const after = test.name === WHOLE_FILE ? undefined : body("new", test);
      return after === undefined || bare(after) !== bare(body("old", test));
    },
    addsAssertion(path) {
      const whole = textOf("new", path) ?? "";
      const lines = linesBeyond(whole, textOf("old", path)).join("\n");
      return /^\s*[[{]/m.test(lines) || assertsSomething(path, lines, whole, surroundingsOf(path));
    },
    dropsTopAssertion: (path) => dropsTopAssertion(path, textOf("old", path), textOf("new", path)),
    checkingHooks(age, file) {
      const paths = changed.get(file)?.new ? [file] : testFiles.map(({ path }) => path);
      return paths.flatMap((path) => {
        const whole = textOf(age, path) ?? "";
        const asserts = (hook: string) => assertsSomething(path, hook, whole, surroundingsOf(path));
        return afterHooksIn(path, whole).filter(asserts);
      });
    },
    asserts(test) {
      const paths = test.file
        ? [test.file]
        : testFiles.filter((file) => file.new).map(({ path }) => path);
      return (
        paths.length === 0 ||
        paths.some((path) => {
          const whole = textOf("new", path);
          const own = test.file ? body("new", test) : writtenIn(changed.get(path));
          return (
            !whole ||
            !isKnownLanguage(path) ||
            assertsSomething(path, own || whole, whole, surroundingsOf(path))
          );
        })
      );
    },
  };
}
