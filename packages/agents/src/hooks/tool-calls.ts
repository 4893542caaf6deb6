import { appendLine, fileInfo, layout, listFiles, readText, remove } from "@peaks/runtime-fs";
import { type Call, hookIdOf, type Window } from "./window.js";

export const CALLS_A_CHECKPOINT = 20;

const FOLDER = `${layout.runtime}/tool-calls`;
const LONGEST_LOG = 100 * CALLS_A_CHECKPOINT;
const FORGOTTEN_AFTER_MS = 7 * 86_400_000;

const word = (text: string): string => text.replace(/[^\w-]/g, "_").slice(-100);

/** The log is named by the id that the window's shell has, else by the one in the payload. */
function logPath({ payload }: Call, { record }: Window): string {
  return `${FOLDER}/${word(record.outerSessionId ?? hookIdOf(payload) ?? "window")}.log`;
}

/**
 * Counts a tool call and gives its number, or `undefined` for a second delivery. Each call adds a
 * line and then looks where that line landed, so parallel calls get their own numbers with no lock.
 */
export function countToolCall(call: Call, window: Window): number | undefined {
  const { root } = call.ctx;
  const path = logPath(call, window);
  const mark = Math.random().toString(36).slice(2);
  const id = word(call.payload.tool_use_id || mark);
  appendLine(root, path, `${id} ${mark}`);
  const seen = new Set<string>();
  for (const line of readText(root, path)?.split("\n") ?? []) {
    seen.add(line.slice(0, line.indexOf(" ")));
    if (!line.startsWith(`${id} `)) continue;
    if (line !== `${id} ${mark}`) return undefined;
    if (seen.size >= LONGEST_LOG) remove(root, path);
    return seen.size;
  }
  return undefined;
}

/** Deletes this window's log, and those of windows that were killed long ago. */
export function forgetToolCalls(call: Call, window: Window): void {
  const { root, now } = call.ctx;
  const logs = listFiles(root, FOLDER).map((name) => `${FOLDER}/${name}`);
  for (const path of logs) {
    const idle = now().getTime() - (fileInfo(root, path)?.mtimeMs ?? 0);
    if (path === logPath(call, window) || idle > FORGOTTEN_AFTER_MS) remove(root, path);
  }
}
