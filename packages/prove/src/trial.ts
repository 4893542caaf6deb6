import { type TestResult, WHOLE_FILE } from "@peaks/checks";
import type { Test } from "@peaks/gates";
import { keyOf } from "@peaks/text";

/** How a test came out in a trial. `absent`: its file was run and it gave no result, as when that did not load. */
export interface Result {
  status: TestResult["status"] | "absent";
  message: string;
}

/** One run of some test files on one variant of the code. */
export class Trial {
  readonly tests: readonly TestResult[];
  readonly #files: ReadonlySet<string>;
  readonly #output: string;
  readonly #byKey = new Map<string, TestResult>();

  /** `output` says why a file has no results, where the runner does not. */
  constructor(files: readonly string[] = [], tests: readonly TestResult[] = [], output = "") {
    this.tests = tests;
    this.#files = new Set(files);
    this.#output = output;
    // Of tests with one name, a failure counts first, and then a pass.
    for (const test of tests) {
      const twin = this.#byKey.get(keyOf(test));
      if (!twin || test.status === "failed" || twin.status === "skipped")
        this.#byKey.set(keyOf(test), test);
    }
  }

  /** A test's result, if its file was in the trial. A file as a whole has passed if it loaded. */
  of(test: Pick<Test, "file" | "name">): Result | undefined {
    const found = this.#byKey.get(keyOf(test));
    if (found) return { status: found.status, message: found.message ?? "" };
    if (!this.#files.has(test.file)) return undefined;
    const isInside = ({ file }: TestResult): boolean =>
      file === test.file || file.startsWith(`${test.file}/`);
    if (test.name === WHOLE_FILE && this.tests.some(isInside))
      return { status: "passed", message: "" };
    const whole =
      this.#byKey.get(keyOf({ file: test.file, name: WHOLE_FILE })) ??
      this.tests.find(({ name }) => name === WHOLE_FILE);
    return { status: "absent", message: whole?.message ?? this.#output };
  }

  passes(test: Pick<Test, "file" | "name">): boolean {
    return this.of(test)?.status === "passed";
  }

  fails(test: Pick<Test, "file" | "name">): boolean {
    return /^(failed|absent)$/.test(this.of(test)?.status ?? "");
  }

  /** Each test once, with one status. */
  with(status: TestResult["status"]): TestResult[] {
    return [...this.#byKey.values()].filter((test) => test.status === status);
  }
}
