import { once } from "node:events";

/**
 * Waits for its input to close, then kills a process group and, where /proc shows them, the
 * processes that left the group but still carry the run's mark in their environment.
 */
const WATCHDOG = `
read _
kill -s KILL -- "-$1"
for file in $(grep -ls "$2" /proc/[0-9]*/environ); do pid=\${file#/proc/}; kill -s KILL "\${pid%/*}"; done`;

/**
 * Guards the process tree under `pid`, and gives a function that ends it. The watchdog's input also
 * closes when this process dies, so the tree does not outlive even a `kill -9`.
 */
export function guardTree(pid: number, mark: string): () => Promise<unknown> {
  const { spawn } = process.getBuiltinModule("node:child_process");
  if (process.platform === "win32") {
    return () =>
      once(spawn("taskkill", ["/pid", `${pid}`, "/T", "/F"], { stdio: "ignore" }), "exit");
  }
  const watchdog = spawn("/bin/sh", ["-c", WATCHDOG, "sh", `${pid}`, mark], {
    detached: true,
    env: {},
    stdio: ["pipe", "ignore", "ignore"],
  });
  const ended = once(watchdog, "exit");
  return () => {
    watchdog.stdin.destroy();
    return ended;
  };
}
