import type { Repo } from "@peaks/git";
import { afterRun, fileClassOf, identityAfter, invert, unignoredFiles } from "@peaks/git";
import type { Env } from "@peaks/runtime-fs";
import { appendLine, readText, writeText } from "@peaks/runtime-fs";
import { nameSome, redact } from "@peaks/text";
import * as v from "valibot";
import { isIn } from "../find/check.js";
import type { TestResult } from "../runners/runner.js";
import type { Workplace } from "./execute.js";
import { execute } from "./execute.js";
import { CheckJob, type Job } from "./job.js";
import { logText } from "./log.js";
import { type Run, runPaths } from "./records.js";
import { sandboxHint } from "./sandbox.js";
import { summarize } from "./summary.js";

/** What a supervised program adds to the record of its run. */
export type Ending = Partial<Run> & Pick<Run, "status">;

/** Writes in batches, so that a large suite's results are never in memory twice. */
function writeTests(home: string, id: string, tests: readonly TestResult[]): void {
  const lineOf = ({ file, name, status, message }: TestResult): string =>
    JSON.stringify({
      file,
      name: redact(name),
      status,
      message: message && redact(message).slice(0, 600),
    });
  writeText(home, runPaths.results(id), "", { sync: false });
  for (let at = 0; at < tests.length; at += 1000) {
    const lines = tests.slice(at, at + 1000).map(lineOf);
    appendLine(home, runPaths.results(id), lines.join("\n"));
  }
}

/** What became of the working tree under a run, and so which code its result speaks of. */
export async function aftermath(
  { root, home, run, snapshot }: Job,
  env: Env,
): Promise<Pick<Run, "code" | "lockfiles" | "litter"> & { altered: string[] }> {
  const { litter, edited, appeared, wasCounted } = await afterRun({ root, home, env }, snapshot);
  const altered = [...edited, ...appeared];
  const [identity = "", hidden] = run.code.split("-");
  const made = litter.map(({ path }) => path);
  const lockfiles = made.filter((path) => fileClassOf(path) === "lockfile");
  const others = made.filter((path) => !lockfiles.includes(path));
  return {
    altered,
    // Litter that was there before the run is no part of the code.
    code: altered.length > 0 ? "" : `${identityAfter(wasCounted.map(invert), identity)}-${hidden}`,
    lockfiles: nameSome(lockfiles, 3) || undefined,
    litter: nameSome(others, 3) || undefined,
  };
}

/** Whether some results hold every test file of a project, and it has no settings by which its own run could differ. */
function hasRunAll(repo: Repo, folder: string, tests: readonly TestResult[]): boolean {
  const ran = new Set(tests.flatMap(({ file }) => (isIn(folder, file) ? file : [])));
  if (ran.size === 0) return false;
  const files = unignoredFiles(repo, folder);
  const isSetting = /\/((vitest|vite|jest)\.config\.\w+|\.mocharc.*|bunfig\.toml)$/;
  const isTest = /[._-](test|spec)\.[cm]?[jt]sx?$|\/(test|__tests__)\/[^/]+\.[cm]?[jt]sx?$/;
  if (files.some((file) => isSetting.test(file) || (isTest.test(file) && !ran.has(file))))
    return false;
  return !/"(jest|mocha)"\s*:\s*\{/.test(readText(repo.root, `${folder}/package.json`) ?? "");
}

/** Runs a check, writes its log and its tests' results, and gives what is to be recorded. */
export async function performCheck(
  job: Job,
  place: Workplace & { isRecorded(): boolean },
): Promise<Ending> {
  const task = v.parse(CheckJob, job.task);
  const { status, reason, tests, failures, ...result } = await execute(task, place);
  // Nothing is written into a workspace that has been deleted meanwhile.
  if (!place.isRecorded()) return { status: "interrupted" };
  writeText(job.home, task.log, logText(result.output, failures));
  if (tests) writeTests(job.home, job.run.id, tests);

  const { altered, ...after } = await aftermath(job, place.env);
  const isVoid = altered.length > 0 && (status === "passed" || status === "no-tests");
  // A script that goes on after its failed tests has failed for what came after them.
  const causes = task.check.keepsGoing && !result.isClean ? [] : failures;
  const why = status === "passed" ? undefined : (reason ?? summarize(causes, result.decisive));
  const hint = why && sandboxHint(place.env, [why, ...failures.map(({ message = "" }) => message)]);
  const count = (wanted: string): number =>
    tests?.filter((test) => test.status === wanted).length ?? 0;
  const reached = tests
    ? task.inner.filter((folder) => hasRunAll({ root: job.root, env: place.env }, folder, tests))
    : [];
  return {
    ...after,
    status: isVoid ? "voided" : status,
    detail: isVoid ? nameSome(altered) : why && redact(hint ? `${hint}\n${why}` : why),
    tests: tests && { passed: count("passed"), failed: failures.length, skipped: count("skipped") },
    // The base would be refused its sockets too, and so excuse tests that never ran.
    onlyTestsFailed: (status === "failed" && result.isClean && !hint) || undefined,
    reached: reached.length > 0 ? reached : undefined,
    log: task.log,
    coverage: status === "passed" ? result.coverage : undefined,
  };
}
