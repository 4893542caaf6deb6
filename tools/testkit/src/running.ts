import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { onTestFinished } from "vitest";
import type { Envelope, Project } from "./project.js";
import { peaksBin } from "./run.js";

export interface Running {
  /** The next envelope that it prints. */
  next(): Promise<Envelope>;
  signal(name: NodeJS.Signals): void;
  stop(): Promise<unknown>;
}

/** Starts a command that keeps running, with `--json`. It is stopped when the test ends. */
export function keepRunning(
  { root, env }: Project,
  args: string[],
  bin: string = peaksBin,
): Running {
  const child = spawn(process.execPath, [bin, ...args, "--json"], {
    cwd: root,
    env,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const ended = once(child, "exit");
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const stop = (): Promise<unknown> => {
    child.kill();
    // One that was suspended ends only once it runs again.
    if (process.platform !== "win32") child.kill("SIGCONT");
    return ended;
  };
  onTestFinished(async () => void (await stop()));
  return {
    next: async () => JSON.parse((await lines.next()).value),
    signal: (name) => child.kill(name),
    stop,
  };
}
