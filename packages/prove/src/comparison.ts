import { join, posix } from "node:path";
import type { Job, TestResult } from "@peaks/checks";
import { escapeRegExp, isIn, runPaths } from "@peaks/checks";
import { aftermath, type Ending, execute, type Workplace } from "@peaks/checks/running";
import { fileClassOf, grep, ignoredAmong, readTree, type Tree } from "@peaks/git";
import { appendLine, writeText } from "@peaks/runtime-fs";
import { redactedJson } from "@peaks/text";
import * as v from "valibot";
import { type Compared, compare, startTrials } from "./compare.js";
import type { Findings } from "./findings.js";
import { readChange, readSources } from "./read-change.js";
import { complaintsIn, readResults } from "./results.js";
import { Bench } from "./scratch/bench.js";
import { ComparerTask } from "./task.js";
import { touchedTests } from "./touched.js";
import { Trial } from "./trial.js";
import { runTrials, type TestedCheck, wholeCommand } from "./trials.js";
import { TypeTests } from "./type-tests.js";
import { changesProgram, changesTests, type Edited } from "./variants.js";

/** Gives a function from the file that a runner ran to its source, as from `dist/a.test.js` to `src/a.test.ts`. */
function sourceFinder(
  { repo }: Tree,
  change: readonly Edited[],
  results: readonly TestResult[],
): (file: string) => string {
  const stemOf = (path: string): string => posix.parse(path).name;
  const files = [...new Set(results.map(({ file }) => file))].filter((file) =>
    /\.[cm]?js$/.test(file),
  );
  const typed = change.filter(
    ({ path, class: kind }) => kind === "test" && /\.[cm]?tsx?$/.test(path),
  );
  const areCompiled =
    typed.length > 0 && ignoredAmong(repo, files.slice(0, 1)).has(files[0] ?? "\0");
  const sources = new Map(areCompiled ? typed.map(({ path }) => [stemOf(path), path]) : []);
  return (file) => sources.get(stemOf(file)) ?? file;
}

/** The failed type, lint and format checks that fail on the base too, over some of the same files. */
async function excusedChecks(bench: Bench, { failing }: ComparerTask): Promise<string[]> {
  const excused: string[] = [];
  for (const { job, complaints } of failing) {
    const { status, output } = await bench.run(job, { program: "old", tests: "old" });
    const earlier = complaintsIn(output).map((name) => posix.basename(name));
    const isAlike =
      complaints.length === 0
        ? earlier.length === 0
        : complaints.some((name) => earlier.includes(posix.basename(name)));
    if (status === "failed" && isAlike) excused.push(job.check.name);
  }
  return excused;
}

/** Compares a change with its base in a scratch copy, and writes the findings as its run's results. */
export async function performComparison(job: Job, place: Workplace): Promise<Ending> {
  const { root, home, run } = job;
  const task = v.parse(ComparerTask, job.task);
  const tree = readTree({ root, home, env: place.env });
  const results = await Promise.all(
    task.suites.map((suite) => (suite.hasResults ? readResults(home, suite.run) : [])),
  );
  const change = readChange(tree, task.change, results.flat());
  const bench = new Bench(tree, task, change, place);
  const sources = readSources(tree.repo, change);
  const words = new Set(
    [...task.names, ...change.flatMap(({ path }) => path.split(/[/.]/))].map((word) =>
      word.replaceAll("-", "_"),
    ),
  );
  const isOwnModule = (name: string): boolean =>
    /^[@~$]\w*\//.test(name)
      ? task.names.some((own) => name.startsWith(own)) ||
        words.has(posix.basename(name).replaceAll("-", "_"))
      : words.has(name.split(/[/.]/)[0]?.replaceAll("-", "_") ?? "");
  const findings: Findings = { tests: {}, excused: [], doubts: [], isUnfair: false };

  for (const [index, suite] of task.suites.entries()) {
    const { folder, name } = suite.job.check;
    const ran = results[index] ?? [];
    const sourceOf = sourceFinder(tree, change, ran);
    const tests = suite.isOpaque
      ? [wholeCommand(suite.job, "passed")]
      : ran.map((test) => ({ ...test, file: sourceOf(test.file) }));
    const files = [...new Set(tests.map(({ file }) => file))];
    const compiled = new Set(
      ran.flatMap(({ file }) => (sourceOf(file) === file ? [] : sourceOf(file))),
    );
    const others = suite.job.inner.filter(
      (inner) =>
        !files.some((file) => isIn(inner, file)) &&
        task.suites.some((each) => each.job.check.folder === inner),
    );
    const own = change.filter(
      ({ path }) => isIn(folder, path) && !others.some((inner) => isIn(inner, path)),
    );
    const mentioning = (word: string): string[] =>
      grep(tree.repo, [`[/"'\`. ]${escapeRegExp(word)}([^[:alnum:]_-]|$)`], folder).flatMap(
        ({ path }) => (fileClassOf(path) === "test" ? path : []),
      );
    const touched = suite.isOpaque
      ? {
          new: [""],
          old: own.some((file) => file.old && changesTests(file)) ? [""] : [],
          isAll: false,
        }
      : touchedTests(own, { files, mentioning });
    const tested: TestedCheck = {
      ...suite,
      touched,
      change,
      sourceOf,
      hasProgram: change.some(changesProgram),
      isRunAsItIs: (file) =>
        file !== "" && (compiled.size === 0 || (files.includes(file) && !compiled.has(file))),
      run: (each, variant, only, replaced) =>
        variant
          ? bench.run(each, variant, only, replaced)
          : execute(each, place, {
              only: only && { files: only.files.map((file) => join(root, file)) },
            }),
      say: (line) =>
        appendLine(
          home,
          runPaths.progress(run.id),
          task.suites.length > 1 ? `${name}: ${line}` : line,
        ),
    };
    const compared: Compared = {
      ...startTrials(new Trial([], tests)),
      sources,
      isOwnModule,
      isFix: task.isFix,
    };
    await runTrials(tested, compared);
    const { lists, doubts, isUnfair } = compare(compared);
    for (const test of [...lists.broken, ...lists.flaky]) test.check = name;
    findings.tests[name] = lists;
    findings.doubts.push(...doubts);
    findings.isUnfair ||= isUnfair;
  }
  const lists = Object.values(findings.tests);
  const typeTests = new TypeTests(bench, task.typechecks, change);
  if (lists.every(({ proving }) => proving.length === 0))
    lists[0]?.proving.push(...(await typeTests.proving()));
  const { lost, rewritten } = await typeTests.outgrown(results.flat());
  lists[0]?.lost.push(...lost);
  lists[0]?.rewritten.push(...rewritten);
  findings.excused = await excusedChecks(bench, task);
  if (place.isStopped()) return { status: "interrupted" };
  writeText(home, runPaths.results(run.id), `${redactedJson(findings)}\n`);
  const { altered, ...after } = await aftermath(job, place.env);
  await bench.close();
  return { ...after, status: "passed" };
}
