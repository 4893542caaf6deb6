import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, fstatSync, openSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Env } from "@peaks/runtime-fs";
import type { CommandResult } from "./outcome.js";
import { guardTree } from "./process-tree.js";
import { guardJob, WAIT_FOR_JOB } from "./windows-job.js";

const MAX_OUTPUT_BYTES = 256 * 1024 * 1024;

/** How long teardown may take after a stop, and how long a process that a finished command left may linger. */
const [TEARDOWN_MS, LINGER_MS] = [5000, 500];

export interface Command {
  line: string;
  cwd: string;
  env: Env;
  /** The file for its output. A pipe would lose a Node process's in Codex's sandbox. */
  output: string;
  /** Asked several times a second whether to end it. */
  poll(): "timed-out" | "interrupted" | undefined;
}

/** Runs a command line with no terminal. No process that it starts is left behind. */
export async function runCommand(command: Command): Promise<CommandResult["ending"]> {
  const { line, cwd, env, output, poll } = command;
  const mark = `PEAKS_CHECK_${Math.random().toString(36).slice(2)}`;
  const file = openSync(output, "a");
  const isWindows = process.platform === "win32";
  const child = spawn(isWindows ? WAIT_FOR_JOB + line : line, {
    cwd,
    env: { ...env, [mark]: "1" },
    shell: true,
    detached: !isWindows,
    windowsHide: true,
    stdio: [isWindows ? "pipe" : "ignore", file, file],
  });
  if (child.pid === undefined) throw (await once(child, "error"))[0];
  const endTree = isWindows ? guardJob(child) : guardTree(child.pid, mark);
  const exited = once(child, "exit").then(() => child.exitCode ?? 1);
  const look = (): CommandResult["ending"] | undefined =>
    fstatSync(file).size > MAX_OUTPUT_BYTES ? "flooded" : poll();
  let ending: CommandResult["ending"] | undefined;
  while (ending === undefined)
    ending = await Promise.race([exited, sleep(50).then(() => ending ?? look())]);
  await endTree(typeof ending === "number" ? LINGER_MS : TEARDOWN_MS);
  closeSync(file);
  return ending;
}
