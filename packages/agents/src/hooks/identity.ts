import { appendFileSync } from "node:fs";
import type { Env } from "@peaks/runtime-fs";
import { type SessionRecord, updateWindow } from "@peaks/session";
import type { Call, Window } from "./window.js";
import { boundWindow, findWindow, idOf, searchWindows, shellSharesId } from "./window.js";

// A window's hooks and its shell commands do not always know it by the same id. These keep the
// two together, and keep a new window apart from the last.

const COMPACTION_MS = 15 * 60_000;
const TAKES_A_SESSION =
  /\bpeaks\S{0,9} +(start|resume\b[^\n;&|]{0,300}--accept|workspace +init|skill +presence:set|work +(plan|start))\b(?! +--help)/;

export function millisecondsSince({ ctx }: Call, time: string | undefined): number {
  return ctx.now().getTime() - (Date.parse(time ?? "") || 0);
}

/** The session that this call's shell command, such as `peaks start`, has just taken for the window. */
export function windowTakenBy(call: Call): Window | undefined {
  if (shellSharesId(call) || !TAKES_A_SESSION.test(call.payload.tool_input?.command ?? ""))
    return undefined;
  const bound = boundWindow(call.ctx);
  if (!bound || millisecondsSince(call, bound.record.lastActivity) > 60_000) return undefined;
  const { outerSessionId, hookId, lastHook } = bound.record;
  return !outerSessionId || (!hookId && !lastHook) ? bound : undefined;
}

/** Gives the window that has just been compacted its session back, if the host changed its id. */
export async function followCompaction(call: Call): Promise<Window | undefined> {
  const id = idOf(call);
  const former = searchWindows(
    call.ctx,
    ({ compactedAt }) => millisecondsSince(call, compactedAt) < COMPACTION_MS,
  );
  if (!id || !former) return undefined;
  await updateWindow(former.ctx, former.session, ({ hookId }) =>
    hookId ? { hookId: id } : { outerSessionId: id },
  );
  return findWindow(call);
}

/**
 * Where shells have no id, a new window would pass for the last one and inherit its mode and its
 * work. So the last one's session is put under a name that no shell has.
 */
export async function dismissPredecessor(call: Call): Promise<void> {
  if (call.host.idVariable || shellSharesId(call)) return;
  const last = searchWindows(call.ctx, (record) => !record.outerSessionId && !!record.hookId);
  if (!last) return;
  await updateWindow(last.ctx, last.session, ({ hookId }) => ({
    outerSessionId: `former-${hookId}`,
    hookId: undefined,
  }));
}

/** Where Codex has started Claude Code, takes Codex's ids out of the shell, through the file that Claude Code gives for that. */
export function dropInheritedIds({ CLAUDE_ENV_FILE, CODEX_THREAD_ID }: Env): void {
  if (CLAUDE_ENV_FILE && CODEX_THREAD_ID)
    appendFileSync(CLAUDE_ENV_FILE, "\nunset CODEX_SESSION_ID CODEX_THREAD_ID\n");
}

const REPEAT_WITHIN_MS = 10_000;

/** What any sign of life records. `key` names an event that must not count twice. */
function alive(call: Call, { outerSessionId, hookId }: SessionRecord, key?: string): SessionRecord {
  const [id, at] = [idOf(call) ?? hookId, call.ctx.now().toISOString()];
  const lastEvent = key === undefined ? undefined : { key, at };
  return { lastHook: at, hookId: id === outerSessionId ? undefined : id, lastEvent };
}

/** Records that a window is alive. Whatever event comes next is no repeat. */
export async function heartbeat(call: Call, window: Window, more?: SessionRecord): Promise<void> {
  await updateWindow(window.ctx, window.session, (record) => ({ ...alive(call, record), ...more }));
}

/** Records an event. Of several deliveries of it, only one is told `true`. */
export function firstDelivery(
  call: Call,
  window: Window,
  key: string,
  more?: SessionRecord,
): Promise<boolean> {
  return updateWindow(window.ctx, window.session, (record) => {
    const { key: lastKey, at } = record.lastEvent ?? {};
    const isRepeat = lastKey === key && millisecondsSince(call, at) < REPEAT_WITHIN_MS;
    return isRepeat ? undefined : { ...alive(call, record, key), ...more };
  });
}
