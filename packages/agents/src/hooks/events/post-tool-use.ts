import { heartbeat } from "../heartbeat.js";
import { millisecondsSince, windowTakenBy } from "../identity.js";
import { CALLS_A_CHECKPOINT, countToolCall } from "../tool-calls.js";
import type { Call } from "../window.js";
import { findWindow, idOf } from "../window.js";
import type { Answer } from "./answer.js";

/** A heartbeat takes locks and syncs the disk, which is too slow for every call. */
const HEARTBEAT_EVERY_MS = 30_000;

export async function postToolUse(call: Call): Promise<Answer> {
  const window = findWindow(call) ?? windowTakenBy(call);
  const number = window && countToolCall(call, window);
  if (!window || !number) return undefined;
  const { lastHook, lastEvent, compactedAt, outerSessionId, hookId } = window.record;
  const id = idOf(call);
  const forgot = compactedAt && call.host.afterCompaction === "post-tool-use";
  const unannounced = number === 1 || (id !== undefined && id !== outerSessionId && id !== hookId);
  if (unannounced || lastEvent || millisecondsSince(call, lastHook) > HEARTBEAT_EVERY_MS)
    await heartbeat(call, window, forgot ? { compactedAt: undefined } : {});
  if (number % CALLS_A_CHECKPOINT === 0)
    await (await import("../checkpoint.js")).checkpoint(window, "periodic");
  if (!forgot) return undefined;
  return (await import("../context.js")).workContext(window.ctx, window);
}
