// Starts each measured process. A child inherits its parent's peak memory and pays for copying
// it, so that parent must not be the benchmark, which holds whole projects.
import { spawnSync } from "node:child_process";
import type { Launch, Timed } from "../stopwatch.js";

process.on("message", ({ program = process.execPath, args, ...options }: Launch) => {
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(program, args, {
    ...options,
    encoding: "utf8",
    maxBuffer: Number.POSITIVE_INFINITY,
  });
  process.send?.({ ms: performance.now() - start, status, stdout, stderr } satisfies Timed);
});
