import { readFileSync } from "node:fs";
import { type Env, exists } from "@peaks/runtime-fs";

/** By the variable that each agent host sets: the seconds to wait, a little under its limit for a shell command. */
const hostWaits: Record<string, number> = {
  CLAUDECODE: 100,
  CLAUDE_CODE_SESSION_ID: 100,
  OPENCODE: 100,
  CURSOR_AGENT: 100,
  GEMINI_CLI: 270,
};

/** A sandbox with a process namespace of its own ends every process in it when the call ends. */
function endsWithCall(): boolean {
  if (!exists("/", "/proc/1/cmdline")) return false;
  const [program = ""] = readFileSync("/proc/1/cmdline", "utf8").split("\0");
  return /(^|\/)(bwrap|codex[\w-]*|apply-seccomp)$/.test(program);
}

/** The time until which a call waits for its checks. It waits to the end wherever a run cannot outlive it. */
export function waitUntil(env: Env, seconds?: number): number {
  const wait = seconds ?? Object.entries(hostWaits).find(([name]) => env[name])?.[1];
  return wait === undefined || endsWithCall() ? Number.POSITIVE_INFINITY : Date.now() + wait * 1000;
}
