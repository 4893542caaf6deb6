// A program of its own, which runs one check and records the result. It is detached from its caller,
// so that the run goes on when an agent host ends the call.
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
import { perform } from "../run/perform.js";
import { type Run, runPaths } from "../run/records.js";

async function supervise(scratch: string, job: Job): Promise<void> {
  const { root, run } = job;
  const folder = join(root, runPaths.folder(run.id));
  // A caller in another sandbox cannot see this process, and goes by the folder's time instead.
  mkdirSync(join(folder, ownName()));
  const isWanted = (): boolean => exists(folder, ".");
  setInterval(() => isWanted() && utimesSync(folder, new Date(), new Date()), 1000).unref();

  let isSignalled = false;
  for (const signal of ["SIGINT", "SIGTERM"])
    process.on(signal, () => {
      isSignalled = true;
    });
  const started = performance.now();
  const seconds = (): number => (performance.now() - started) / 1000;
  const poll = (): "timed-out" | "interrupted" | undefined => {
    if (isSignalled || !isWanted() || exists(root, runPaths.stop(run.id))) return "interrupted";
    return seconds() > job.timeoutSeconds ? "timed-out" : undefined;
  };
  const result = await perform(job, scratch, process.env, poll, isWanted).catch(
    (error): Pick<Run, "status" | "detail"> => ({
      status: "failed",
      detail: redact(errorMessage(error)),
    }),
  );
  if (!isWanted()) return;
  const ended = { at: new Date().toISOString(), seconds: Math.round(seconds() * 10) / 10 };
  attempt(() =>
    writeJson(root, runPaths.record(run.id), {
      version: FORMAT_VERSION,
      ...run,
      ...result,
      ...ended,
    }),
  );
  remove(root, runPaths.folder(run.id));
}

const [, , scratch = ""] = process.argv;
const job = readJson(scratch, JOB_FILE, Job);
if (job) {
  process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
  supervise(scratch, job).then(() => process.exit());
}
