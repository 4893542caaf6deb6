import { type CheckJob, commandOf, summarize, type TestResult, WHOLE_FILE } from "@peaks/checks";
import type { Execution } from "@peaks/checks/running";
import type { Test } from "@peaks/gates";
import { redact } from "@peaks/text";
import { brokenOldForms, type Compared, failingWithout, failsAlike, objection } from "./compare.js";
import type { Narrowing } from "./scratch/bench.js";
import { locateTest } from "./source/test-body.js";
import { failedOnlyByCoverage } from "./threshold.js";
import type { Touched } from "./touched.js";
import { Trial } from "./trial.js";
import type { Edited, Variant } from "./variants.js";

/** One test check under comparison. */
export interface TestedCheck {
  job: CheckJob;
  /** How long its run on the change took. */
  seconds: number;
  /** It gives only an exit status, so the command as a whole is its one test. */
  isOpaque: boolean;
  touched: Touched;
  /** The files of the tests that someone has named. */
  named: readonly string[];
  change: readonly Edited[];
  hasProgram: boolean;
  /** Runs it in the user's tree, or with a variant in the copy. */
  run(
    job: CheckJob,
    variant?: Variant,
    only?: Narrowing,
    replaced?: ReadonlyMap<string, Buffer>,
  ): Promise<Execution>;
  /** The source file of a test that was compiled before it ran. */
  sourceOf(file: string): string;
  /** Whether a runner can be pointed at a file, as it cannot at one that is compiled first. */
  isRunAsItIs(file: string): boolean;
  say(line: string): void;
}

/** The one test of a command that gives only an exit status. */
export function wholeCommand(
  { check }: CheckJob,
  status: TestResult["status"],
  message?: string,
): TestResult {
  return { file: "", name: redact(commandOf(check)), status, message };
}

const filesOf = (tests: readonly Test[]): string[] => [...new Set(tests.map(({ file }) => file))];
const MAX_NAMES = 50;
/** Two, so that a test which fails every other time is seen to pass. */
const SUITE_RETRIES = 2;

/** The old test files with the new text of some tests in place of their old. */
function transplant(
  { change }: TestedCheck,
  { sources }: Compared,
  tests: readonly Test[],
): Map<string, Buffer> {
  const texts = new Map<string, Buffer>();
  for (const test of tests) {
    const text = (
      texts.get(test.file) ?? change.find(({ path }) => path === test.file)?.old
    )?.toString();
    const [span, body] = [
      text && locateTest(test.file, text, test.name),
      sources.body("new", test),
    ];
    if (!text || !span || !body) continue;
    const [indent = ""] = /^\s*/.exec(text.slice(...span)) ?? [];
    texts.set(test.file, Buffer.from(text.slice(0, span[0]) + indent + body + text.slice(span[1])));
  }
  return texts;
}

/** Runs as little as it takes to sort a check's tests, and adds each trial to `compared`. */
export async function runTrials(tested: TestedCheck, compared: Compared): Promise<void> {
  const { job, touched, isOpaque, sourceOf } = tested;
  const { now } = compared;
  // A test that hangs without the change must not cost the whole time limit. Compilers start cold in a copy.
  const isCompiled = /cargo|mvn|gradle|make|\bgo /.test(job.check.definition);
  const timeoutSeconds = isCompiled
    ? job.timeoutSeconds
    : Math.min(job.timeoutSeconds, 20 + 5 * tested.seconds);
  const trial = async (
    what: string,
    variant: Variant | undefined,
    files: readonly string[],
    how: { names?: string[]; whole?: boolean; replaced?: Map<string, Buffer> } = {},
  ): Promise<Trial> => {
    if (files.length === 0) return new Trial();
    tested.say(what);
    const narrows = !isOpaque && !how.whole && files.every(tested.isRunAsItIs);
    const only = narrows
      ? { files, names: how.names && how.names.length <= MAX_NAMES ? how.names : undefined }
      : undefined;
    const result = await tested.run({ ...job, timeoutSeconds }, variant, only, how.replaced);
    const said =
      result.status === "passed" ? "" : (result.reason ?? summarize([], result.decisive));
    if (result.status === "interrupted") throw new Error("It was interrupted.");
    if (isOpaque) {
      const passes =
        result.status === "passed" ||
        (result.status === "failed" && failedOnlyByCoverage(result.decisive));
      return new Trial([""], [wholeCommand(job, passes ? "passed" : "failed", said)]);
    }
    // What ran another checkout's code has said nothing of this one.
    const tests = result.status === "foreign" ? [] : (result.tests ?? []);
    return new Trial(
      files,
      tests.map((test) => ({
        ...test,
        file: sourceOf(test.file),
        name: redact(test.name),
        message: test.message && redact(test.message),
      })),
      said,
    );
  };
  const all = (files: readonly string[]): readonly string[] =>
    isOpaque && files.length > 0 ? [""] : files;
  const [withIt, without]: [Variant, Variant] = [
    { program: "new", tests: "new" },
    { program: "old", tests: "old" },
  ];

  const failed = now.with("failed");
  // A test that a changed one has spoiled, as by leaving a global set, fails only beside that one.
  const beside = failed.length > 0 ? touched.new.filter(compared.sources.isChanged) : [];
  const inOrder = (files: readonly string[]): string[] => [
    ...new Set([...filesOf(now.tests).filter((file) => files.includes(file)), ...files]),
  ];
  const retried = inOrder([...filesOf(failed), ...beside]);
  compared.again = await trial("the failed tests, once more", undefined, retried);
  // One that passes there may still fail whenever the whole suite runs, through state that it shares.
  let spoiled = now.tests.every(({ file }) => retried.includes(file))
    ? []
    : failed.filter((test) => compared.again.passes(test) && !compared.sources.isTouched(test));
  for (let tries = 0; tries < SUITE_RETRIES && spoiled.length > 0; tries++) {
    const suite = await trial("the whole suite, once more", undefined, retried, { whole: true });
    spoiled = spoiled.filter((test) => !suite.passes(test));
  }
  if (spoiled.length > 0)
    compared.again = new Trial(retried, [...compared.again.tests, ...spoiled]);
  const proofFiles = isOpaque ? [""] : [...new Set([...touched.new, ...tested.named])];
  if (tested.hasProgram)
    compared.newOnOld = await trial(
      "its tests, without the change",
      { program: "old", tests: "new" },
      proofFiles,
    );
  const oldFiles = all(touched.old.length > 0 || !touched.isAll ? touched.old : [""]);
  compared.oldOnNew = await trial(
    "the old tests, with the change",
    { program: "new", tests: "old" },
    oldFiles,
    { whole: touched.isAll },
  );

  const candidates = failingWithout(compared).filter(
    (test) => objection(compared, test) === undefined,
  );
  const control = (tests: readonly Test[], byName: boolean): Promise<Trial> =>
    trial(
      `the same tests in the copy, with the change${compared.controls.length > 0 ? ", again to catch a flaky one" : ""}`,
      withIt,
      filesOf(tests),
      {
        names: byName ? tests.map(({ name }) => name) : undefined,
      },
    );
  const started = performance.now();
  const first = await control(candidates, true);
  const seconds = (performance.now() - started) / 1000;
  // A test may need the others in its file to have run.
  const isPartial = !isOpaque && candidates.some((test) => !first.passes(test));
  const second = isPartial ? await control(candidates, false) : undefined;
  compared.controls = [second ?? first];
  if (second && candidates.some((test) => second.passes(test)))
    compared.controls.push(await control(candidates, false));
  // Where it costs next to nothing, a second look catches a test that passes every other time.
  if (!isPartial && !isOpaque && seconds < 1 && tested.seconds < 5)
    compared.controls.push(await control(candidates, true));
  const doubtful = candidates.filter((test) =>
    compared.controls.every((each) => !each.passes(test)),
  );
  if (doubtful.length > 0) {
    const more = await trial("those tests, once more", undefined, filesOf(doubtful));
    compared.again = new Trial([], [...compared.again.tests, ...more.tests]);
  }

  const red = failed.filter(
    (test) => !compared.again.passes(test) && !compared.sources.isTouched(test),
  );
  const { oldOnNew } = compared;
  const silent = oldFiles.filter(
    (file) => !oldOnNew.tests.some((test) => test.file === file && test.name !== WHOLE_FILE),
  );
  const suspects = [...filesOf(oldOnNew.with("failed")), ...silent];
  // One file that passes shows that the copy does not fail wholesale.
  const canary =
    red.length > 0
      ? now
          .with("passed")
          .filter(({ file }) => !compared.sources.isChanged(file))
          .slice(0, 1)
      : [];
  const spare = red.length > 0 && canary.length === 0 ? oldOnNew.with("passed").slice(0, 1) : [];
  compared.base = await trial(
    "the base as it was",
    without,
    inOrder([
      ...filesOf([...red, ...canary, ...spare]),
      ...suspects,
      ...(red.length > 0 ? beside : []),
    ]),
    { whole: spoiled.length > 0 },
  );

  const hidden = brokenOldForms(compared).filter(
    (test) =>
      now.passes(test) &&
      oldOnNew.of(test)?.status === "failed" &&
      compared.newOnOld.of(test)?.status === "absent",
  );
  const replaced = transplant(tested, compared, hidden);
  compared.transplanted = await trial(
    "the edited tests alone, without the change",
    without,
    [...replaced.keys()],
    { replaced },
  );

  const unlike = red.filter(
    (test) =>
      compared.base.of(test)?.status === "failed" && !failsAlike(compared, compared.base, test),
  );
  if (unlike.length > 0) compared.controls.push(await control(unlike, false));
}
