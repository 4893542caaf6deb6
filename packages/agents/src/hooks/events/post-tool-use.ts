import { heartbeat } from "../heartbeat.js";
import { millisecondsSince, windowTakenBy } from "../identity.js";
import type { Payload } from "../payload.js";
import { CALLS_A_CHECKPOINT, countToolCall } from "../tool-calls.js";
import type { Call } from "../window.js";
import { findWindow, idOf } from "../window.js";
import type { Answer } from "./answer.js";

/** A heartbeat takes locks and syncs the disk, which is too slow for every call. */
const HEARTBEAT_EVERY_MS = 30_000;

/** A document that is recorded at once is sealed to the code that it was written about, and has a safety copy. */
function mayHaveWrittenDocument({ tool_name = "", tool_input }: Payload): boolean {
  const target = tool_input?.file_path ?? tool_input?.command ?? "";
  return !/read/i.test(tool_name) && /_runtime[\\/].*\.md/.test(target);
}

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
  else if (mayHaveWrittenDocument(call.payload))
    await (await import("../checkpoint.js")).record(window);
  if (!forgot) return undefined;
  return (await import("../context.js")).workContext(window.ctx, window);
}
