import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { Env } from "@peaks/runtime-fs";
import {
  attempt,
  type Context,
  FORMAT_VERSION,
  layout,
  orAbsent,
  readJson,
  readText,
  remove,
  withLock,
  writeJson,
  writeText,
  writing,
} from "@peaks/runtime-fs";
import * as v from "valibot";
import { JOB_FILE, type Job } from "./job.js";
import {
  isOwnedBy,
  isRunLive,
  liveRuns,
  type Run,
  readRun,
  runIds,
  runPaths,
  type Started,
} from "./records.js";

const KEPT_RECORDS = 60;
const PROGRESS_EVERY_MS = 15_000;

/** Clears what dead runs have left, and the oldest records that a caller has had. */
function tidy(root: string, temporary: string): void {
  for (const id of runIds(root, ".running")) {
    const left = orAbsent(() =>
      readJson(root, runPaths.started(id), v.object({ scratch: v.string() })),
    );
    const name = left && /^peaks-run-\w+$/.exec(left.scratch)?.[0];
    if (name) rmSync(join(temporary, name), { recursive: true, force: true });
    remove(root, runPaths.folder(id));
  }
  const ids = runIds(root, ".json");
  for (const [index, id] of ids.slice(0, -KEPT_RECORDS).entries()) {
    const isAncient = index < ids.length - 20 * KEPT_RECORDS;
    if (!isAncient && !readRun(root, id)?.delivered) continue;
    for (const path of [runPaths.results(id), runPaths.record(id)]) remove(root, path);
  }
}

/** Starts a run in a process of its own, unless another is going on or it is no longer `isNeeded`. */
export function startRun(
  env: Env,
  job: Job,
  program: string,
  isNeeded: () => boolean,
): Promise<boolean> {
  const root = job.home;
  return withLock(root, `${layout.runs}/start`, () => {
    if (liveRuns(root).length > 0 || !isNeeded()) return false;
    const temporary = process.getBuiltinModule("node:os").tmpdir();
    tidy(root, temporary);
    const scratch = writing(temporary, () => mkdtempSync(join(temporary, "peaks-run-")));
    writeFileSync(join(scratch, JOB_FILE), JSON.stringify(job));
    const { run, snapshot } = job;
    const started = { version: FORMAT_VERSION, ...run, snapshot, scratch: basename(scratch) };
    writeText(root, runPaths.started(run.id), JSON.stringify(started), { sync: false });
    const { spawn } = process.getBuiltinModule("node:child_process");
    const apart = { detached: true, windowsHide: true, stdio: "ignore" } as const;
    const options = { ...apart, cwd: job.root, env };
    // With this flag the garbage from reading a large report does not pile up.
    const args = ["--optimize-for-size", program, scratch];
    // Gemini CLI ends all descendants of a call that it cancels. Once the shell has exited, the run is none.
    (process.platform === "win32"
      ? spawn(process.execPath, args, options)
      : spawn("/bin/sh", ["-c", '"$@" &', "sh", process.execPath, ...args], options)
    ).unref();
    return true;
  });
}

export function askToStop(root: string, { id }: Started): void {
  // The run may have ended and taken its folder along, which this must not make again.
  attempt(() => writing(runPaths.stop(id), () => writeFileSync(join(root, runPaths.stop(id)), "")));
}

/**
 * Waits for a run to end, or until the time `until`. Ctrl+C stops the run. Gives whether it ended
 * by itself, was `interrupted`, or is still `running`.
 */
export async function awaitRun(
  ctx: Context,
  run: Started,
  until = Number.POSITIVE_INFINITY,
): Promise<"ended" | "interrupted" | "running"> {
  let [isInterrupted, told, shown] = [false, Date.now(), 0];
  const release = ctx.onInterrupt?.(() => {
    isInterrupted = true;
    askToStop(ctx.root, run);
  });
  try {
    while (isRunLive(ctx.root, run.id)) {
      if (Date.now() >= until && !isInterrupted) return "running";
      await new Promise((wake) => setTimeout(wake, 10));
      const lines = orAbsent(() => readText(ctx.root, runPaths.progress(run.id)));
      for (const line of lines?.split("\n").slice(shown, -1) ?? []) {
        ctx.progress?.(`  ${line}`);
        shown++;
      }
      if (Date.now() - told < PROGRESS_EVERY_MS) continue;
      told = Date.now();
      ctx.progress?.(`  ${Math.round((told - Date.parse(run.startedAt)) / 1000)} s`);
    }
    return isInterrupted ? "interrupted" : "ended";
  } finally {
    release?.();
  }
}

/** Stops the runs that `owner` started, and waits until nothing of them is left. */
export async function stopRuns(ctx: Context, owner: string): Promise<void> {
  for (const run of liveRuns(ctx.root).filter(({ id }) => isOwnedBy(owner, id))) {
    askToStop(ctx.root, run);
    await awaitRun(ctx, run);
  }
}

/** Notes that a caller has had these results, so that a failure among them is run again next time, unless it is `excused`. */
export function markDelivered(root: string, runs: readonly Run[]): void {
  for (const run of runs.filter(({ delivered, excused }) => !delivered || excused))
    writeJson(root, runPaths.record(run.id), { version: FORMAT_VERSION, ...run, delivered: true });
}
