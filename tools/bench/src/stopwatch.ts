import { fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import type { Env, Run } from "@peaks/testkit/drive";

/** One run of Node, or of another `program`. */
export interface Launch {
  program?: string;
  args: string[];
  cwd: string;
  env: Env;
  input?: string;
}

export interface Timed extends Run {
  ms: number;
}

/** The built form of a program in `bin/`. */
export function program(name: string): string {
  return join(import.meta.dirname, `${name}.cjs`);
}

/** Times whole processes, one at a time. */
export class Stopwatch {
  private readonly child = fork(program("stopwatch"));

  async time(launch: Launch): Promise<Timed> {
    this.child.send(launch);
    const [timed] = await once(this.child, "message");
    return timed;
  }

  close(): void {
    this.child.disconnect();
  }
}
