import { mkdtempSync, realpathSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { type Env, findWorkTree, mainCheckout, otherCheckouts } from "@peaks/runtime-fs";
import { nameSome, quote } from "@peaks/text";
import { type Coverage, watchCoverage } from "../coverage.js";
import { runners } from "../runners/all.js";
import type { Only } from "../runners/narrow.js";
import type { TestResult } from "../runners/runner.js";
import { type Command, runCommand } from "./command.js";
import { checkEnvironment, scriptShell } from "./environment.js";
import { installTap } from "./install-tap.js";
import type { CheckJob } from "./job.js";
import { readOutput } from "./log.js";
import { saysProgramIsMissing } from "./missing-program.js";
import { type CommandResult, failuresOf, type Outcome, outcomeOf, overall } from "./outcome.js";
import { guardPython, strangeMembers } from "./own-code.js";
import { lentEnvironment } from "./python-environment.js";
import { watchReports } from "./reports.js";

const makeDidNothing = /^g?make(\[\d+\])?: (Nothing to be done for|.+ is up to date)/m;

/** A make target is run even if a file or folder has its name. */
function phonyTargets(folder: string, command: string): Env {
  const targets = /^make((?: [\w-]+)+)$/.exec(command)?.[1]?.replace(/ -\S+/g, "");
  if (!targets || /\s/.test(folder)) return {};
  writeFileSync(join(folder, "phony.mk"), `.PHONY:${targets}\n`);
  return { MAKEFILES: join(folder, "phony.mk") };
}

/** What a supervised program has to work with. */
export interface Workplace {
  /** A private folder, which is removed afterwards. */
  scratch: string;
  env: Env;
  /** Whether the run has been asked to stop. */
  isStopped(): boolean;
}

export interface Manner {
  only?: Only;
  /** The top of the checkout that this one is a copy of. */
  original?: string;
}

/** What came of running a check's commands. */
export interface Execution extends Outcome {
  /** Absent if no runner reported. */
  tests?: TestResult[];
  failures: TestResult[];
  /** The output of all commands, and of the one that decided the outcome. */
  output: string[];
  decisive: string[];
  /** Nothing went wrong but the failed tests. */
  isClean: boolean;
  coverage?: Coverage;
}

type Executed = CommandResult & Pick<Execution, "output" | "coverage">;

async function executeCommand(
  job: CheckJob,
  line: string,
  place: Workplace,
  { only, original }: Manner,
  poll: Command["poll"],
): Promise<Executed> {
  const { root, check, tap } = job;
  const { definition, keepsGoing } = check;
  const scratch = mkdtempSync(join(place.scratch, "command-"));
  const [cwd, top] = [join(root, check.folder), realpathSync(findWorkTree(root) ?? root)];
  const [tapFolder, outputFile] = [join(scratch, "tap"), join(scratch, "output")];
  const isTest = /^(test|coverage)/.test(check.kind);
  const shell = scriptShell(place.env, [cwd, root, top]);
  const others = (original ? [original, ...otherCheckouts(original)] : otherCheckouts(top)).map(
    (each) => realpathSync(each),
  );
  const own = checkEnvironment(place.env, root, shell);
  // A copy has its original's environment, and a worktree with none has the main checkout's.
  const lenders = [...new Set([original ?? top, mainCheckout(original ?? top)])].map((each) =>
    join(each, relative(findWorkTree(root) ?? root, cwd)),
  );
  const isMain = !original && lenders.length === 1;
  const python = guardPython(
    join(scratch, "python"),
    { ...own, ...(isMain ? {} : lentEnvironment(definition, lenders, own)) },
    top,
    others,
  );
  const settings = { tap, top, only, keepsGoing, reports: isTest, scriptShell: shell };
  const env = installTap(tapFolder, python.env, settings, definition);
  const reports = isTest
    ? watchReports(job, { command: line, definition, cwd, scratch, only }, tapFolder)
    : undefined;
  const readCoverage = check.kind === "coverage" ? watchCoverage(root, cwd) : undefined;
  // A task runner must not remember a run that was narrowed, or whose failure was hidden, as a success.
  const forgetful = (only || keepsGoing) && {
    TURBO_CACHE_DIR: join(scratch, "turbo"),
    TURBO_REMOTE_CACHE_READ_ONLY: "true",
  };

  const ending = await runCommand({
    // The flag would overrule the setting that keeps Gradle from its cache.
    line: [
      line.replace(/(\bgradlew?\b.*) --build-cache\b/, "$1"),
      ...(reports?.args.map(quote) ?? []),
    ].join(" "),
    cwd,
    env: { ...env, ...reports?.env, ...forgetful, ...phonyTargets(scratch, line) },
    output: outputFile,
    poll: () => reports?.poll() ?? poll(),
  });
  const output = await readOutput([outputFile]);
  const text = output.join("\n");
  const coverage = typeof ending === "number" ? readCoverage?.() : undefined;
  const saysNoTests =
    runners.some(({ noTests }) => noTests?.test(text)) ||
    (output.length === 1 && makeDidNothing.test(text));
  return {
    ...((await reports?.read()) ?? { silent: [], damage: [] }),
    ending,
    output,
    coverage,
    hasCoverage: coverage !== undefined,
    strangers: python.strangers(),
    saysNoTests: saysNoTests && (isTest || line === "go vet ./..."),
    saysNotFound: saysProgramIsMissing(line, output, env),
  };
}

/** Whether a command can run any of the wanted files. One for another language is left out. */
function isWanted(line: string, only?: Only): boolean {
  const runs = runners.find(({ usedBy }) => usedBy?.test(line))?.runs;
  return !only || !runs || only.files.some((file) => runs.test(file));
}

/** Runs a check's commands, within its time limit. It writes nothing but what they do. */
export async function execute(
  job: CheckJob,
  place: Workplace,
  manner: Manner = {},
): Promise<Execution> {
  const { root, check, imports } = job;
  const strangers =
    check.kind === "lint" || check.kind === "format" ? [] : strangeMembers(root, imports);
  if (strangers.length > 0) {
    const reason = nameSome(strangers, 3);
    return { status: "foreign", reason, failures: [], output: [], decisive: [], isClean: false };
  }

  const deadline = Date.now() + job.timeoutSeconds * 1000;
  const poll: Command["poll"] = () =>
    place.isStopped() ? "interrupted" : Date.now() > deadline ? "timed-out" : undefined;
  const steps: Executed[] = [];
  for (const line of check.commands.filter((each) => isWanted(each, manner.only))) {
    steps.push(await executeCommand(job, line, place, manner, poll));
    if (typeof steps.at(-1)?.ending !== "number") break;
  }
  const outcomes = steps.map(outcomeOf);
  const outcome = overall(outcomes);
  const isExplained = (step: Executed): boolean => {
    const { status, reason } = outcomeOf(step);
    if (reason) return false;
    if (check.keepsGoing) return step.ending === 0;
    // A command with failed tests has its reason. Any other must have passed.
    return failuresOf(step).length > 0 || status === "passed" || status === "no-tests";
  };
  return {
    ...outcome,
    tests: steps.some((step) => step.tests) ? steps.flatMap((step) => step.tests ?? []) : undefined,
    failures: steps.flatMap(failuresOf),
    output: steps.flatMap(({ output }) => output),
    decisive: steps[outcomes.indexOf(outcome)]?.output ?? [],
    isClean: steps.every(isExplained),
    coverage: steps.find((step) => step.coverage)?.coverage,
  };
}
