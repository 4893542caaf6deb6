import type { Env } from "@peaks/runtime-fs";

const variables = [
  "PEAKS_OUTER_SESSION_ID",
  "CLAUDE_CODE_SESSION_ID",
  "CODEX_THREAD_ID",
  "CURSOR_CONVERSATION_ID",
  "GEMINI_SESSION_ID",
];

/** The id of the agent window that peaks runs in. All callers without one are the window `null`. */
export function windowId(env: Env): string | null {
  return variables.map((name) => env[name]?.trim()).find(Boolean) ?? null;
}
