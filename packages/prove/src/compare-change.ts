import { statSync } from "node:fs";
import { posix } from "node:path";
import { fileURLToPath } from "node:url";
import type { Check, Run, Task, TestResult, Unfinished } from "@peaks/checks";
import { buildsBefore, isIn, markDelivered, runPaths } from "@peaks/checks";
import type { Change, TestLists } from "@peaks/gates";
import { byList } from "@peaks/gates";
import type { FileChange } from "@peaks/git";
import { PeaksError, readJson, readText, remove } from "@peaks/runtime-fs";
import { hashText } from "@peaks/text";
import { Findings } from "./findings.js";
import { testsNamed } from "./names.js";
import { complaintsIn, readResults } from "./results.js";
import { copyFiles } from "./scratch/copy.js";
import { clearCopies, newCopyFolder, removeFolder } from "./scratch/place.js";
import { type Checked, mayStopEarly, type Running, runChecks } from "./suites.js";
import type { ComparerTask } from "./task.js";

export interface CompareOptions extends Omit<Running, "meanwhile"> {
  change: readonly (FileChange & Change)[];
  isFix: boolean;
  /** Tests by the names that documents give them. They are compared too, though the change may not touch them. */
  names: readonly string[];
}

export interface Comparison {
  /** A run that failed only as the base does is `excused`. */
  checked: Checked[];
  /** By the name of each test check. */
  tests: Record<string, TestLists>;
  doubts: string[];
  /** Every test's result on the change, and the tests that each of the `names` stands for. */
  results: TestResult[];
  named: Map<string, TestResult[]>;
}

/** This file is one folder below the package both as source and when built, and so is a bundle that holds it. */
const comparer = (): string => fileURLToPath(new URL("../dist/comparer.cjs", import.meta.url));

/** Whether a test check's run can be compared: it ended by itself, and only tests can have failed it. */
const isComparable = ({ check, run }: Checked): boolean =>
  check.kind === "test" &&
  !!run &&
  (run.status === "passed" || run.status === "no-tests" || !!run.onlyTestsFailed);

/** A failed type, lint or format check can be excused only if none of its complaints names a changed file. */
function complaintsOf(
  { checker, change }: CompareOptions,
  { check, run }: Checked,
): string[] | undefined {
  if (!/^(typecheck|lint|format)$/.test(check.kind) || run?.status !== "failed" || !run.log)
    return undefined;
  const log = readText(checker.home, run.log) ?? "";
  const complaints = complaintsIn(log.split("\n"));
  const isNamed = ({ path }: FileChange): boolean => {
    const own = posix.relative(`/${check.folder}`, `/${path}`);
    return own.includes(" ")
      ? log.includes(own)
      : complaints.some(
          (name) =>
            `/${name.replaceAll("\\", "/")}`.endsWith(`/${own}`) || `/${path}`.endsWith(`/${name}`),
        );
  };
  return /^\[\d+ lines? cut\]$/m.test(log) || change.some(isNamed) ? undefined : complaints;
}

function comparisonTask(
  options: CompareOptions,
  checked: readonly Checked[],
  named: readonly string[],
  copy?: string,
): Task | undefined {
  const { checker, plan, change, isFix } = options;
  const jobOf = (check: Check) => checker.jobOf(check);
  const suites = checked.filter(isComparable).flatMap(({ check, run }) => {
    const isOpaque = !run?.tests && run?.status === "passed";
    return run
      ? {
          job: jobOf(check),
          run: run.id,
          seconds: run.seconds,
          isOpaque,
          hasResults: !!run.tests,
          named: named.filter((file) => isIn(check.folder, file)),
        }
      : [];
  });
  const failing = checked.flatMap((each) => {
    const complaints = complaintsOf(options, each);
    return complaints ? { job: jobOf(each.check), complaints } : [];
  });
  const hasFailures = checked.some(({ run }) => run?.onlyTestsFailed);
  const mayProve =
    change.some((file) => file.class !== "docs") &&
    (named.length > 0 || suites.some(({ isOpaque }) => isOpaque));
  const touchesTests = change.some(
    (file) => file.class === "test" || file.class === "config" || file.path.endsWith(".rs"),
  );
  if (failing.length === 0 && (suites.length === 0 || !(hasFailures || mayProve || touchesTests)))
    return undefined;

  const compared = [...suites, ...failing].map(({ job }) => job.check);
  const data = (): ComparerTask => ({
    change: [...change],
    isFix,
    suites,
    failing,
    typechecks: checked.flatMap(({ check, run }) =>
      run?.status === "passed" &&
      (check.kind === "typecheck" ||
        (check.kind === "test" && /\b(tsc|tsd|tstyche)\b/.test(check.definition)))
        ? jobOf(check)
        : [],
    ),
    builds: buildsBefore(plan, compared, options.hasOwnBuild)
      .filter(({ folder }) => plan.affected.some((each) => isIn(folder, each)))
      .map(jobOf),
    affected: plan.affected,
    folders: plan.projects.map(({ folder }) => folder),
    names: plan.projects.flatMap(({ names }) => names),
    isWorkspace: plan.projects.some(
      ({ workspace, languages }) => workspace && languages.includes("node"),
    ),
    copy,
  });
  const runs = checked.flatMap(({ check, run }) =>
    run && check.kind !== "build" && (isComparable({ check, run }) || run.status !== "passed")
      ? run.id
      : [],
  );
  // What another build of peaks concluded does not hold.
  const { size, mtimeMs } = statSync(comparer());
  const definition = hashText(JSON.stringify([runs, change, named, isFix, size, mtimeMs]));
  return {
    name: "comparison",
    command: "the comparison with the base",
    definition,
    program: comparer(),
    data,
    isReusable: true,
  };
}

async function compareRuns(
  options: CompareOptions,
  checked: Checked[],
  copy: () => Promise<string | undefined>,
): Promise<Comparison | Unfinished> {
  const { checker, names } = options;
  const lists = await Promise.all(
    checked.map(({ check, run }) =>
      check.kind === "test" && run?.tests ? readResults(checker.home, run.id) : [],
    ),
  );
  const results = lists.flat();
  const named = new Map(names.map((name) => [name, testsNamed(name, results)]));
  const changed = new Set(options.change.map(({ path }) => path));
  const files = [...new Set([...named.values()].flat().map(({ file }) => file))]
    .filter((file) => !changed.has(file))
    .sort();
  const task = comparisonTask(options, checked, files, await copy());
  const run = task && (await checker.result(task));
  if (run && "unfinished" in run) return run;
  const findings =
    run?.status === "passed"
      ? readJson(checker.home, runPaths.results(run.id), Findings)
      : undefined;
  if (run && (!findings || findings.isUnfair)) forget(checker.home, run);
  if (run && !findings)
    throw new PeaksError(
      "COMPARISON_FAILED",
      `The change could not be compared with its base. ${run.detail ?? "The run was lost."}`,
    );

  const { tests = {}, excused = [], doubts = [] } = findings ?? {};
  const isExcused = ({ check, run: own }: Checked): boolean => {
    const { broken, flaky } = tests[check.name] ?? {};
    return (
      excused.includes(check.name) ||
      (!!own?.onlyTestsFailed && broken?.length === 0 && !flaky?.some(({ isNew }) => isNew))
    );
  };
  const judged = checked.map((each) =>
    each.run && isExcused(each) ? { ...each, run: { ...each.run, excused: true } } : each,
  );
  return { checked: judged, tests, doubts, results, named };
}

/** Runs the checks that are due on a change, and compares their tests with the code from before it. */
export async function compareChange(
  due: readonly Check[],
  options: CompareOptions,
): Promise<Comparison | Unfinished> {
  const { checker } = options;
  const { root } = checker.tree.repo;
  const aborter = new AbortController();
  let [folder, copying]: [string?, Promise<string | undefined>?] = [];
  // The files are copied while the suite runs, when this process would only wait.
  const meanwhile = (): void => {
    if (folder || !options.change.some((file) => file.class === "test")) return;
    folder = newCopyFolder(root);
    copying = copyFiles(checker.tree, folder, aborter.signal).then(
      () => folder,
      () => undefined,
    );
  };
  try {
    clearCopies(root);
    const attempt = async (checks: readonly Check[]): Promise<Comparison | Unfinished> => {
      const checked = await runChecks(checks, { ...options, meanwhile });
      return "unfinished" in checked ? checked : compareRuns(options, checked, async () => copying);
    };
    let comparison = await attempt(due);
    if ("unfinished" in comparison) return comparison;
    // Tests that were failing already must not hide what comes after them in their script.
    const cutShort = comparison.checked.filter(
      ({ check, run }) => run?.excused && run.tests && mayStopEarly(check),
    );
    const runs = comparison.checked.flatMap(({ run }) => run ?? []);
    if (cutShort.length > 0)
      comparison = await attempt(
        due.map((check) => ({
          ...check,
          keepsGoing: cutShort.some((each) => each.check === check),
        })),
      );
    if (!("unfinished" in comparison))
      markDelivered(checker.home, [...runs, ...comparison.checked.flatMap(({ run }) => run ?? [])]);
    return comparison;
  } finally {
    aborter.abort();
    await copying;
    if (folder) removeFolder(folder);
  }
}

/** Drops a comparison that may come out otherwise next time. */
function forget(home: string, { id }: Run): void {
  for (const path of [runPaths.record(id), runPaths.results(id)]) remove(home, path);
}

/** The lists of all checks together. */
export function mergedLists({ tests }: Pick<Comparison, "tests">): TestLists {
  return byList((name) => Object.values(tests).flatMap((lists) => lists[name]));
}
