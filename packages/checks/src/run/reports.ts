import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { errorMessage, relativePath } from "@peaks/runtime-fs";
import { memoize, unique } from "@peaks/text";
import * as v from "valibot";
import { runners } from "../runners/all.js";
import { watchFiles } from "../runners/fresh-files.js";
import { readJunit } from "../runners/junit.js";
import type { PendingCommand, Runner, TestResult, Watch } from "../runners/runner.js";
import type { CheckJob } from "./job.js";
import type { CommandResult } from "./outcome.js";
import { CALL, FAILED } from "./tap-place.js";

/** A report that is due. Without a path, it was never written. */
interface Report {
  runner: Runner;
  cwd: string;
  path?: string;
}

/** Any other runner, through the JUnit reports that the config names. */
function configuredRunner({ root, reports }: CheckJob): Runner[] {
  if (!reports) return [];
  const { globs, isExpected } = reports;
  const watch = (): Watch => ({ reports: watchFiles(root, globs), isExpected });
  return [{ name: `the testReport ${globs[0]}`, watch, read: (report) => readJunit(report) }];
}

/** The reports of the runners that the tap saw start. */
function tappedReports(folder: string): Report[] {
  const Call = v.object({ runner: v.string(), cwd: v.string() });
  const calls = readdirSync(folder).filter((name) => name.endsWith(CALL));
  return calls.sort().flatMap((name) => {
    const call = v.parse(Call, JSON.parse(readFileSync(join(folder, name), "utf8")));
    const path = join(folder, name.slice(0, -CALL.length));
    const runner = runners.find((each) => each.name === call.runner);
    return runner ? { runner, cwd: call.cwd, path: existsSync(path) ? path : undefined } : [];
  });
}

type Read = Pick<CommandResult, "tests" | "silent" | "damage">;

async function readAll(root: string, reports: readonly Report[]): Promise<Read> {
  const [lists, silent, damage]: [TestResult[][], string[], string[]] = [[], [], []];
  for (const { runner, cwd, path } of reports) {
    try {
      const tests = path ? await runner.read(path, cwd) : undefined;
      const fromRoot = memoize((file: string) => file && relativePath(root, resolve(cwd, file)));
      for (const test of tests ?? []) {
        test.file = fromRoot(test.file);
        test.message &&= test.message.replaceAll(`file://${root}/`, "").replaceAll(`${root}/`, "");
      }
      // Its exit status was hidden, and no test says why it was a failure.
      if (existsSync(`${path}${FAILED}`) && !tests?.some(({ status }) => status === "failed"))
        damage.push(`${runner.name} failed, though none of its tests did.`);
      if (tests) lists.push(tests);
      else silent.push(runner.name);
    } catch (error) {
      const name = path?.startsWith(root) ? relativePath(root, path) : `of ${runner.name}`;
      damage.push(
        `The test report ${name} is damaged: ${errorMessage(error).replace(/, (\.\.\.)?".*/s, "")}.`,
      );
    }
  }
  return { tests: lists.length > 0 ? lists.flat() : undefined, silent: unique(silent), damage };
}

/** Call this before a command runs with `env` added. Afterwards `read` gives the results of every runner under it. */
export function watchReports(
  job: CheckJob,
  pending: PendingCommand,
  tapFolder: string,
): Required<Pick<Watch, "env" | "args" | "poll">> & { read(): Promise<Read> } {
  const watches = [...runners, ...configuredRunner(job)].flatMap((runner) => {
    const watch = runner.watch?.(pending);
    return watch ? { runner, watch } : [];
  });
  return {
    env: Object.assign({}, ...watches.map(({ watch }) => watch.env)),
    args: watches.flatMap(({ watch }) => watch.args ?? []),
    poll() {
      for (const { watch } of watches) watch.poll?.();
    },
    read() {
      const reports = tappedReports(tapFolder);
      for (const { runner, watch } of watches) {
        const paths = watch.reports();
        const fresh = paths.filter((path) => !reports.some((report) => report.path === path));
        reports.push(...fresh.map((path) => ({ runner, cwd: pending.cwd, path })));
        if (watch.isExpected && reports.length === 0) reports.push({ runner, cwd: pending.cwd });
      }
      return readAll(job.root, reports);
    },
  };
}
