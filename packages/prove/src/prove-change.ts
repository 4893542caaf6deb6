import type { Check, Coverage, Plan, Run, TestResult, Unfinished } from "@peaks/checks";
import { Checker, commandOf, summarize, waitUntil } from "@peaks/checks";
import type { Change, TestLists } from "@peaks/gates";
import { byList, type CheckResult, holds, type Proof, type Test } from "@peaks/gates";
import {
  aftermathOf,
  type FileChange,
  isByproduct,
  readByproducts,
  snapshotOf,
  type Tree,
} from "@peaks/git";
import type { Config, Context } from "@peaks/runtime-fs";
import { hashText, keyOf, nameSome, redact, slugify } from "@peaks/text";
import { type Comparison, compareChange, mergedLists } from "./compare-change.js";
import { type EarlierFailure, withHistory } from "./history.js";
import { readChange, readSources } from "./read-change.js";
import { excerpt } from "./source/test-body.js";
import type { Checked } from "./suites.js";

export interface ProveOptions {
  tree: Tree;
  plan: Plan;
  /** The checks to run, out of the plan's. */
  due: readonly Check[];
  change: readonly (FileChange & Change)[];
  config: Config;
  isFix: boolean;
  /** Who wants the runs, and the start of their logs' paths. */
  owner: string;
  logs: string;
  /** The seconds to wait. */
  wait?: number;
  /** Tests by the names that documents give them, and the tests that earlier tries found broken. */
  names?: readonly string[];
  earlier?: readonly EarlierFailure[];
  isWaived?(check: Check): boolean;
}

export interface Proved {
  proof: Proof;
  runs: Run[];
  coverage?: Coverage;
  /** The working tree as the last run left it. */
  tree: Tree;
}

function logName({ kind, folder }: Check): string {
  return folder === "."
    ? `${kind}.log`
    : `${slugify(folder, 24)}-${hashText(folder).slice(0, 4)}-${kind}.log`;
}

/** Whether the base ran tests for a check that ran none. The comparison has run whatever tests the change took away. */
function hadTests({ tests }: Comparison, { name }: Check): boolean {
  const { removed = [], lost = [], rewritten = [] } = tests[name] ?? {};
  return removed.length + lost.length + rewritten.length > 0;
}

function resultOf(comparison: Comparison, lists: TestLists, { check, run }: Checked): CheckResult {
  const { name } = check;
  if (!run) return { name, command: redact(commandOf(check)), status: "passed", isCovered: true };
  const { command, status, tests, detail, log, excused } = run;
  const unstable = lists.flaky
    .filter((test) => test.isNew && test.check === name)
    .map((test) => ({ ...test, message: "It passes and fails on the same code." }));
  const own = [...lists.broken.filter((test) => test.check === name), ...unstable];
  if (own.length > 0) {
    const listed = summarize(
      own.map((test) => ({ ...test, status: "failed" })),
      [],
    );
    return {
      name,
      command,
      status: "failed",
      tests,
      log,
      isItemized: true,
      detail: own.some(({ message }) => message) ? listed.trim() : detail,
    };
  }
  const had = status === "no-tests" && hadTests(comparison, check);
  return {
    name,
    command,
    status,
    tests,
    excused,
    hadTests: had || undefined,
    ...(status !== "passed" && !excused && { detail, log }),
  };
}

/** How the tests behind a name stand. Of a group or a table of cases, some may be skipped. */
function standingOfName(
  tests: readonly TestResult[],
  { proving, flaky }: TestLists,
): Proof["named"][string] {
  const [proofs, unsteady] = [proving, flaky].map((list) => new Set(list.map(keyOf)));
  const ran = tests.filter(({ status }) => status !== "skipped");
  const hasTwins =
    new Set(ran.map(keyOf)).size > new Set(ran.map(({ name }) => name.split(" > ").at(-1))).size &&
    new Set(ran.map(({ file }) => file)).size > 1;
  const found = [
    tests.length === 0 && "missing",
    ran.length === 0 && "skipped",
    hasTwins && "twins",
    ran.some((test) => test.status === "failed" && !unsteady?.has(keyOf(test))) && "failed",
    ran.some((test) => proofs?.has(keyOf(test))) && "proving",
  ] as const;
  return {
    status: found.find((status) => status !== false) ?? "passed",
    tests: ran.slice(0, 10).map(({ file, name }) => ({ file, name })),
  };
}

/** The lists with what earlier tries add, and with the text of the first broken tests for later ones. */
function listsOf({ tree, change, earlier = [] }: ProveOptions, comparison: Comparison): TestLists {
  const lists = mergedLists(comparison);
  const isComplete = comparison.checked.every(
    ({ check, run }) =>
      (check.kind !== "build" && check.kind !== "test") ||
      !run ||
      run.status === "passed" ||
      run.status === "no-tests" ||
      run.onlyTestsFailed,
  );
  const ran = new Set(comparison.checked.flatMap(({ check }) => check.name));
  const relevant = isComplete ? earlier.filter(({ check }) => check && ran.has(check)) : [];
  if (relevant.length + lists.broken.length === 0) return lists;
  const sources = readSources(
    tree.repo,
    readChange(
      tree,
      change.filter((file) => file.class !== "docs"),
      comparison.results,
    ),
  );
  const withText = (test: Test, at: number): Test => {
    const body = at < 20 ? sources.body("new", test) : undefined;
    return { ...test, after: excerpt(body) };
  };
  return {
    ...withHistory(lists, relevant, comparison.results, sources),
    broken: lists.broken.map(withText),
  };
}

/** Runs a change's checks and compares its tests with the base, or joins the runs that an earlier call began. */
export async function proveChange(
  ctx: Context,
  options: ProveOptions,
): Promise<Proved | Unfinished> {
  const { plan, due, config, owner, logs, names = [] } = options;
  const until = waitUntil(ctx.env, options.wait);
  const checker = new Checker(ctx, options.tree, {
    ...plan,
    owner,
    config,
    until,
    logOf: (check) => logs + logName(check),
  });
  const waiting = await checker.settle();
  if (waiting) return waiting;
  const snapshot = snapshotOf(checker.tree);
  // While this call waited, litter may have turned out to be just that, or someone may have edited on.
  const onDisk = checker.tree.read(options.change);
  const litter = readByproducts(checker.home);
  const change = options.change.filter(
    (file) => !isByproduct({ ...file, after: onDisk.get(file.path) ?? null }, litter),
  );
  const moved = change.filter(
    ({ path, after }) => checker.tree !== options.tree && (onDisk.get(path) ?? null) !== after,
  );
  if (moved.length > 0)
    return proveChange(ctx, {
      ...options,
      tree: checker.tree,
      change: change.map((file) => ({ ...file, after: onDisk.get(file.path) ?? null })),
    });

  const comparison = await compareChange(due, {
    ...options,
    change,
    checker,
    names,
    hasOwnBuild: config.build !== undefined,
  });
  if ("unfinished" in comparison) return comparison;
  const tests = listsOf({ ...options, change }, comparison);
  const results = comparison.checked.map((each) => resultOf(comparison, tests, each));
  // Each run watches the code only while it lasts, and an edit can also fall between two of them.
  const { edited, appeared } = aftermathOf(snapshot, checker.tree);
  const altered = results.every(holds) ? [...edited, ...appeared] : [];
  const voided = { status: "voided", excused: undefined, detail: nameSome(altered) } as const;
  const runs = comparison.checked.flatMap(({ run }) => run ?? []);
  const reports = runs.map(({ coverage }) => coverage).filter(Boolean);
  return {
    runs,
    tree: checker.tree,
    coverage: reports.length > 0 ? Object.assign({}, ...reports) : undefined,
    proof: {
      tests,
      doubts: comparison.doubts,
      counts: byList((name) => tests[name].length),
      results: results.map((result) => (altered.length > 0 ? { ...result, ...voided } : result)),
      named: Object.fromEntries(
        [...comparison.named].map(([name, found]) => [name, standingOfName(found, tests)]),
      ),
    },
  };
}
