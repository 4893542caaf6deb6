import { mkdirSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import {
  attempt,
  errorMessage,
  exists,
  FORMAT_VERSION,
  ownName,
  readJson,
  remove,
  writeJson,
} from "@peaks/runtime-fs";
import { redact } from "@peaks/text";
import { JOB_FILE, Job } from "../run/job.js";
import type { Ending, performCheck } from "../run/perform.js";
import { runPaths } from "../run/records.js";

/**
 * The body of a program that `Checker` starts. It does one job and records the result. It is
 * detached from its caller, so that the run goes on when an agent host ends the call.
 * `tidying` gives clean-up that the result need not wait for.
 */
export async function supervise(
  perform: typeof performCheck,
  tidying?: () => Promise<unknown>,
): Promise<void> {
  const [, , scratch = ""] = process.argv;
  const job = readJson(scratch, JOB_FILE, Job);
  if (!job) return;
  const { home, run } = job;
  const folder = join(home, runPaths.folder(run.id));
  const isRecorded = (): boolean => exists(folder, ".");
  let isSignalled = false;
  for (const signal of ["SIGINT", "SIGTERM"])
    process.on(signal, () => {
      isSignalled = true;
    });
  const isStopped = (): boolean =>
    isSignalled || !isRecorded() || exists(home, runPaths.stop(run.id));

  const started = performance.now();
  const work = async (): Promise<Ending> => {
    mkdirSync(join(folder, ownName()));
    // A caller in another sandbox cannot see this process, and goes by the folder's time instead.
    setInterval(() => isRecorded() && utimesSync(folder, new Date(), new Date()), 1000).unref();
    return perform(job, { scratch, env: process.env, isStopped, isRecorded });
  };
  const result = await work().catch(
    (error): Ending => ({ status: "failed", detail: redact(errorMessage(error)) }),
  );
  rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  if (isRecorded()) {
    const seconds = Math.round((performance.now() - started) / 100) / 10;
    const at = new Date().toISOString();
    const record = { version: FORMAT_VERSION, ...run, ...result, seconds, at };
    attempt(() => writeJson(home, runPaths.record(run.id), record));
    remove(home, runPaths.folder(run.id));
  }
  await tidying?.();
  process.exit();
}
