import { mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterRun, identityAfter, invert } from "@peaks/git";
import { appendLine, type Env, findWorkTree, otherCheckouts, writeText } from "@peaks/runtime-fs";
import { nameSome, redact } from "@peaks/text";
import { type Coverage, watchCoverage } from "../coverage.js";
import { isIn } from "../find/check.js";
import { runners } from "../runners/all.js";
import type { TestResult } from "../runners/runner.js";
import { type Command, runCommand } from "./command.js";
import { checkEnvironment, scriptShell } from "./environment.js";
import { installTap } from "./install-tap.js";
import type { Job } from "./job.js";
import { logText, readOutput } from "./log.js";
import { type Evidence, failuresOf, outcomeOf, overall } from "./outcome.js";
import { guardPython, strangeMembers } from "./own-code.js";
import { type Run, runPaths } from "./records.js";
import { watchReports } from "./reports.js";
import { summarize } from "./summary.js";

const makeDidNothing = /^g?make(\[\d+\])?: (Nothing to be done for|.+ is up to date)/m;
const programIsMissing =
  /: No module named pytest\s*$|^error: (Failed to spawn|no such command): |^Command not found: /m;

/** A make target is run even if a file or folder has its name. */
function phonyTargets(folder: string, command: string): Env {
  const targets = /^make((?: [\w-]+)+)$/.exec(command)?.[1]?.replace(/ -\S+/g, "");
  if (!targets || /\s/.test(folder)) return {};
  writeFileSync(join(folder, "phony.mk"), `.PHONY:${targets}\n`);
  return { MAKEFILES: join(folder, "phony.mk") };
}

interface Performed extends Evidence {
  output: string[];
  coverage?: Coverage;
}

/** Runs one of a check's commands, with an empty private `scratch` folder for its reports. */
async function performCommand(
  job: Job,
  line: string,
  scratch: string,
  inherited: Env,
  poll: Command["poll"],
): Promise<Performed> {
  const { root, check } = job;
  const [cwd, top] = [join(root, check.folder), realpathSync(findWorkTree(root) ?? root)];
  const [tapFolder, outputFile] = [join(scratch, "tap"), join(scratch, "output")];
  const isTest = /^(test|coverage)/.test(check.kind);
  const shell = scriptShell(inherited, [cwd, root, top]);
  const others = otherCheckouts(top).map((checkout) => realpathSync(checkout));
  mkdirSync(scratch);
  const python = guardPython(
    join(scratch, "python"),
    checkEnvironment(inherited, root, shell),
    top,
    others,
  );
  const env = installTap(
    tapFolder,
    python.env,
    { top, reports: isTest, scriptShell: shell },
    check.definition,
  );
  const step = { command: line, definition: check.definition, cwd, scratch };
  const reports = isTest ? watchReports(job, step, tapFolder) : undefined;
  const readCoverage = check.kind === "coverage" ? watchCoverage(root, cwd) : undefined;

  const ending = await runCommand({
    // The flag would overrule the setting that keeps Gradle from its cache.
    line: line.replace(/(\bgradlew?\b.*) --build-cache\b/, "$1"),
    cwd,
    env: { ...env, ...reports?.env, ...phonyTargets(scratch, line) },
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
    saysNoTests: isTest && saysNoTests,
    saysNotFound: programIsMissing.test(text),
  };
}

function tally(tests: readonly TestResult[], failed: number): Run["tests"] {
  const count = (wanted: string): number => tests.filter(({ status }) => status === wanted).length;
  return { passed: count("passed"), failed, skipped: count("skipped") };
}

/** Runs a check, writes its log and its tests' results, and gives what is to be recorded. */
export async function perform(
  job: Job,
  scratch: string,
  env: Env,
  poll: Command["poll"],
  isWanted: () => boolean,
): Promise<Partial<Run> & Pick<Run, "status">> {
  const { root, check, run } = job;
  const strangers =
    check.kind === "lint" || check.kind === "format" ? [] : strangeMembers(root, job.imports);
  if (strangers.length > 0) return { status: "foreign", detail: nameSome(strangers, 3) };

  const steps: Performed[] = [];
  for (const [index, line] of check.commands.entries()) {
    steps.push(await performCommand(job, line, join(scratch, `${index}`), env, poll));
    if (typeof steps.at(-1)?.ending !== "number") break;
  }
  // Nothing is written into a workspace that has been deleted meanwhile.
  if (!isWanted()) return { status: "interrupted" };
  const outcomes = steps.map(outcomeOf);
  const outcome = overall(outcomes);
  const [tests, failures] = [steps.flatMap((step) => step.tests ?? []), steps.flatMap(failuresOf)];
  writeText(
    root,
    job.log,
    logText(
      steps.flatMap(({ output }) => output),
      failures,
    ),
  );
  const hasResults = steps.some((step) => step.tests);
  if (hasResults) writeTests(root, run.id, tests);

  const { litter, edited, appeared, wasCounted } = await afterRun({ root, env }, job.snapshot);
  const altered = [...edited, ...appeared];
  const isVoid =
    altered.length > 0 && (outcome.status === "passed" || outcome.status === "no-tests");
  const { output = [] } = steps[outcomes.indexOf(outcome)] ?? {};
  const why =
    outcome.status === "passed" ? undefined : (outcome.reason ?? summarize(failures, output));
  const [identity = "", hidden] = run.code.split("-");
  const reached = job.inner.filter((folder) =>
    tests.some(({ file, status }) => status !== "skipped" && isIn(folder, file)),
  );
  return {
    status: isVoid ? "voided" : outcome.status,
    detail: isVoid ? nameSome(altered) : why && redact(why),
    // A result speaks of no code if the code changed under it, and litter that was there before is no part of it.
    code: altered.length > 0 ? "" : `${identityAfter(wasCounted.map(invert), identity)}-${hidden}`,
    tests: hasResults ? tally(tests, failures.length) : undefined,
    reached: reached.length > 0 ? reached : undefined,
    log: job.log,
    coverage:
      outcome.status === "passed" ? steps.find((step) => step.coverage)?.coverage : undefined,
    litter:
      litter.length > 0
        ? nameSome(
            litter.map(({ path }) => path),
            3,
          )
        : undefined,
  };
}

/** Writes in batches, so that a large suite's results are never in memory twice. */
function writeTests(root: string, id: string, tests: readonly TestResult[]): void {
  const lineOf = ({ file, name, status, message }: TestResult): string =>
    JSON.stringify({
      file,
      name: redact(name),
      status,
      message: message && redact(message).slice(0, 300),
    });
  writeText(root, runPaths.tests(id), "", { sync: false });
  for (let at = 0; at < tests.length; at += 1000)
    appendLine(
      root,
      runPaths.tests(id),
      tests
        .slice(at, at + 1000)
        .map(lineOf)
        .join("\n"),
    );
}
