import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";

/**
 * Sends each signal that it reads to a process group and, where /proc shows them, to the processes
 * that left the group but still carry the run's mark in their environment. When its input ends, it kills them.
 */
const WATCHDOG = `
send() {
  kill -s "$3" -- "-$1"
  for file in $(grep -ls "$2" /proc/[0-9]*/environ); do
    pid=\${file#/proc/}; pid=\${pid%/*}
    [ "$(sed 's/.*) //' /proc/$pid/stat | cut -d ' ' -f 3)" = "$1" ] || kill -s "$3" "$pid"
  done
}
while read signal && [ "$signal" != KILL ]; do send "$1" "$2" "$signal"; done
send "$1" "$2" KILL`;

function isRunning(group: number): boolean {
  try {
    return process.kill(-group, 0);
  } catch {
    return false;
  }
}

/**
 * Guards the process tree under `pid`, and gives a function that ends it: SIGTERM, so that teardown
 * happens, and after `graceMs` SIGKILL. The watchdog's input also closes when this process dies, so
 * the tree does not outlive even a `kill -9` of it.
 */
export function guardTree(pid: number, mark: string): (graceMs: number) => Promise<unknown> {
  const watchdog = spawn("/bin/sh", ["-c", WATCHDOG, "sh", `${pid}`, mark], {
    detached: true,
    env: {},
    stdio: ["pipe", "ignore", "ignore"],
  });
  const ended = once(watchdog, "exit");
  watchdog.stdin.on("error", () => {});
  return async (graceMs) => {
    if (isRunning(pid)) watchdog.stdin.write("TERM\n");
    for (const end = Date.now() + graceMs; isRunning(pid) && Date.now() < end; ) await sleep(20);
    watchdog.stdin.write("KILL\n");
    await ended;
    watchdog.stdin.destroy();
  };
}
