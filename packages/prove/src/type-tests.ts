import { posix } from "node:path";
import type { CheckJob, TestResult } from "@peaks/checks";
import type { Test, TestLists } from "@peaks/gates";
import { complaintsIn } from "./results.js";
import type { Bench } from "./scratch/bench.js";
import { excerpt, isTypeTest, linesBeyond } from "./source/test-body.js";
import { type Age, changesProgram, type Edited } from "./variants.js";

const testOf = ({ path }: Edited): Test => ({ file: path, name: "(types)" });

/** Whether a file has gained some of the statements of one that was deleted, with at most one word changed. */
function takesOver(file: Edited, deleted: Edited): boolean {
  const statements = (lines: string[]): string[][] =>
    lines.filter((line) => /^\s*(?!import\b)\w/.test(line)).map((line) => line.trim().split(/\b/));
  const own = statements(linesBeyond(deleted.old));
  const isAlike = (one: string[], other: string[]): boolean =>
    one.length === other.length && new Set(one.filter((word, at) => word !== other[at])).size <= 1;
  return statements(linesBeyond(file.new, file.old)).some((one) =>
    own.some((other) => isAlike(one, other)),
  );
}

/** Compares the files of assertions for a type checker. It tells only which files it rejects, so each file is one test. */
export class TypeTests {
  readonly #bench: Bench;
  readonly #jobs: readonly CheckJob[];
  readonly #change: readonly Edited[];

  /** `jobs` are the checks that may read them, all of which pass on the change. */
  constructor(bench: Bench, jobs: readonly CheckJob[], change: readonly Edited[]) {
    this.#bench = bench;
    this.#jobs = jobs;
    this.#change = change;
  }

  #changed(age: Age): Edited[] {
    return this.#change.filter(
      (file) => file.class === "test" && !!file[age] && isTypeTest(file.path, String(file[age])),
    );
  }

  /** Those of some files that, at one age, fit the program of that age and not the other one. */
  async #fittingOnly(tests: Age, files: readonly Edited[]): Promise<Edited[]> {
    const other = tests === "new" ? "old" : "new";
    for (const job of files.length > 0 ? this.#jobs : []) {
      const { status, output } = await this.#bench.run(job, { program: other, tests });
      const names = status === "failed" ? complaintsIn(output) : [];
      const rejected = files.filter(({ path }) =>
        names.some((name) => posix.basename(name) === posix.basename(path)),
      );
      if (rejected.length === 0) continue;
      const control = await this.#bench.run(job, { program: tests, tests });
      if (control.status === "passed") return rejected;
    }
    return [];
  }

  /** The changed files that are rejected without the change, and accepted with it. */
  async proving(): Promise<Test[]> {
    return (await this.#fittingOnly("new", this.#changed("new"))).map(testOf);
  }

  /** The changed files whose old form the change breaks. Those that a runner `ran` are compared test by test instead. */
  async outgrown(ran: readonly TestResult[]): Promise<Pick<TestLists, "lost" | "rewritten">> {
    const isApart = ({ path }: Edited): boolean => ran.every(({ file }) => file !== path);
    const edited = this.#change.some(changesProgram) ? this.#changed("old").filter(isApart) : [];
    const broken = await this.#fittingOnly("old", edited);
    const isHeir = (file: Edited, old: Edited) => (old.new ? file === old : takesOver(file, old));
    const fresh = this.#changed("new").filter((file) => broken.some((old) => isHeir(file, old)));
    const heirs = await this.#fittingOnly("new", fresh);
    const lists: Pick<TestLists, "lost" | "rewritten"> = { lost: [], rewritten: [] };
    for (const file of broken) {
      const heir = heirs.find((each) => isHeir(each, file));
      const before = excerpt(linesBeyond(file.old, heir?.new).join("\n"));
      const after = excerpt(linesBeyond(heir?.new, heir?.old ?? file.old).join("\n"));
      const message = file.new ? "edited to pass either way" : "gone";
      if (heir) lists.rewritten.push({ ...testOf(heir), before, after });
      else lists.lost.push({ ...testOf(file), message });
    }
    return lists;
  }
}
