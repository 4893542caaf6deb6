import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import type { Context } from "@peaks/runtime-fs";
import { redact } from "@peaks/text";
import { guardTree } from "./process-tree.js";

export type CheckStatus = "passed" | "failed" | "timed-out" | "not-found" | "interrupted";

export interface CheckRun {
  status: CheckStatus;
  seconds: number;
  /** The end of the output, without colour codes or secrets. */
  log: string;
}

const MAX_LOG_LENGTH = 200_000;
const PROGRESS_EVERY_MS = 15_000;
const signals = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

const unattended = {
  // Runners leave watch mode.
  CI: "true",
  // No tool is downloaded.
  COREPACK_ENABLE_NETWORK: "0",
  GOTOOLCHAIN: "local",
  RUSTUP_AUTO_INSTALL: "0",
  npm_config_yes: "false",
  npm_config_update_notifier: "false",
  // Inherited, either of these makes a failing suite exit 0.
  NODE_TEST_CONTEXT: undefined,
  npm_config_script_shell: undefined,
};

function statusOf(exitCode: number | null, output: string): CheckStatus {
  if (exitCode === 0) return "passed";
  const missing =
    exitCode === 127 || exitCode === 9009 || /: No module named pytest\s*$/.test(output);
  return missing ? "not-found" : "failed";
}

/** Runs a check's command line with no terminal. No process that it starts is left behind. */
export async function runCheck(
  ctx: Context,
  command: string,
  timeoutSeconds: number,
): Promise<CheckRun> {
  const started = performance.now();
  const seconds = (): number => Math.round((performance.now() - started) / 100) / 10;
  const mark = `PEAKS_CHECK_${Math.random().toString(36).slice(2)}`;
  ctx.progress?.(`running ${redact(command)}`);
  const { spawn } = process.getBuiltinModule("node:child_process");
  const child = spawn(command, {
    cwd: ctx.root,
    env: { ...ctx.env, ...unattended, [mark]: "1" },
    shell: true,
    detached: process.platform !== "win32",
    windowsHide: true,
    stdio: ["ignore", "pipe", "pipe"],
  });
  if (child.pid === undefined) {
    const [error] = await once(child, "error");
    return { status: "not-found", seconds: 0, log: String(error) };
  }
  const endTree = guardTree(child.pid, mark);
  const drained = once(child, "close");
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (chunk: string) => {
      output += chunk;
      if (output.length > 2 * MAX_LOG_LENGTH) output = output.slice(-MAX_LOG_LENGTH);
    });
  }

  const over = new AbortController();
  const { signal } = over;
  const ticker = setInterval(() => ctx.progress?.(`  ${seconds()} s`), PROGRESS_EVERY_MS);
  const ending = await Promise.race([
    once(child, "exit").then(() => "exit"),
    sleep(timeoutSeconds * 1000, "timeout", { signal }),
    ...signals.map((name) => once(process, name, { signal }).then(() => name)),
  ]);
  clearInterval(ticker);
  await endTree();
  // A process that got away could hold the pipes open for ever.
  await Promise.race([drained, sleep(1000, undefined, { signal })]);
  over.abort();
  child.stdout.destroy();
  child.stderr.destroy();

  const log = redact(stripVTControlCharacters(output)).slice(-MAX_LOG_LENGTH);
  const cutShort = ending === "timeout" ? "timed-out" : "interrupted";
  const status = ending === "exit" ? statusOf(child.exitCode, log) : cutShort;
  ctx.progress?.(`  ${status} in ${seconds()} s`);
  return { status, seconds: seconds(), log };
}

/** The last lines of a log, short enough to print. */
export function logTail(log: string): string {
  const lines = log.split(/\r?\n/).filter((line) => line.trim() !== "");
  return lines
    .slice(-25)
    .map((line) => line.slice(0, 200))
    .join("\n")
    .slice(-1500);
}
