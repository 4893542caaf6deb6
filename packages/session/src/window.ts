import type { Context, Env } from "@peaks/runtime-fs";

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

/** The same world as one window sees it, for a caller that learnt the id some other way. */
export function asWindow(ctx: Context, id: string | null): Context {
  const none = Object.fromEntries(variables.map((name) => [name, undefined]));
  return { ...ctx, env: { ...ctx.env, ...none, PEAKS_OUTER_SESSION_ID: id ?? undefined } };
}
