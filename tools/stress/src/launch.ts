import { type ChildProcess, execFile } from "node:child_process";
import { join } from "node:path";
import { type Project, peaksBin, workspaceRoot } from "@peaks/testkit/drive";

/** When a process is to be killed: after some time, or as it is about to finish its nth write. */
export interface Fate {
  afterMs?: number;
  atWrite?: number;
}

export interface Ending {
  killed: boolean;
  ok: boolean;
  stdout: string;
  stderr: string;
  ms: number;
}

const dieAtWrite = join(workspaceRoot, "tools/stress/die-at-write.cjs");

/** Runs the built CLI until it ends or meets its fate. */
export function launch(
  project: Project,
  args: string[],
  input = "",
  fate: Fate = {},
): Promise<Ending> {
  const start = performance.now();
  const preload = fate.atWrite ? ["--require", dieAtWrite] : [];
  const options = {
    cwd: project.root,
    env: { ...project.env, DIE_AT_WRITE: String(fate.atWrite) },
  };
  return new Promise((resolve) => {
    const line = [...preload, peaksBin, ...args];
    const child: ChildProcess = execFile(process.execPath, line, options, (_, stdout, stderr) => {
      clearTimeout(timer);
      const [killed, ok] = [child.signalCode === "SIGKILL", child.exitCode === 0];
      resolve({ killed, ok, stdout, stderr, ms: performance.now() - start });
    });
    const timer = fate.afterMs && setTimeout(() => child.kill("SIGKILL"), fate.afterMs);
    child.stdin?.on("error", () => {}).end(input);
  });
}
