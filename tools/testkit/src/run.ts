import { spawn } from "node:child_process";
import { dirname, join } from "node:path";

export const workspaceRoot: string = join(import.meta.dirname, "../../..");
export const peaksBin: string = join(workspaceRoot, "apps/cli/dist/peaks.cjs");

export type Env = Record<string, string | undefined>;

/** An environment with no agent window, no user git settings and a fixed git identity. */
export const cleanEnv: Env = {
  PATH: process.env.PATH,
  HOME: process.env.HOME,
  // Windows needs these. With MSYSTEM, commands are printed for the `sh` that the tests run them in.
  ...Object.fromEntries(
    ["SystemRoot", "ComSpec", "PATHEXT", "TEMP", "MSYSTEM"].map((name) => [
      name,
      process.env[name],
    ]),
  ),
  GIT_CONFIG_GLOBAL: join(dirname(peaksBin), "no-such-gitconfig"),
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_AUTHOR_NAME: "test",
  GIT_AUTHOR_EMAIL: "test@example.com",
  GIT_COMMITTER_NAME: "test",
  GIT_COMMITTER_EMAIL: "test@example.com",
};

export interface Run {
  status: number | null;
  stdout: string;
  stderr: string;
}

export interface RunOptions {
  cwd: string;
  env?: Env;
  input?: string;
}

/** Runs a program to its end. */
export function run(program: string, args: string[], options: RunOptions): Promise<Run> {
  const child = spawn(program, args, { cwd: options.cwd, env: options.env ?? cleanEnv });
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].setEncoding("utf8").on("data", (chunk: string) => {
      output[stream] += chunk;
    });
  }
  child.stdin.on("error", () => {}).end(options.input);
  return new Promise((resolve, reject) => {
    child.on("error", reject).on("close", (status) => resolve({ status, ...output }));
  });
}
