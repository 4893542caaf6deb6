import { firstDelivery } from "../heartbeat.js";
import { forgetToolCalls } from "../tool-calls.js";
import type { Call } from "../window.js";
import { findWindow } from "../window.js";
import type { Answer } from "./answer.js";

export async function preCompact(call: Call): Promise<Answer> {
  const window = findWindow(call);
  const compactedAt = call.host.afterCompaction && call.ctx.now().toISOString();
  const key = `pre-compact ${call.payload.trigger ?? ""}`;
  if (window && (await firstDelivery(call, window, key, { compactedAt })))
    await (await import("../checkpoint.js")).checkpoint(window, "context-fill");
  return undefined;
}

export async function sessionEnd(call: Call): Promise<Answer> {
  const window = findWindow(call);
  const ended = { lastHook: undefined, compactedAt: undefined };
  if (!window || !(await firstDelivery(call, window, "session-end", ended))) return undefined;
  await (await import("../checkpoint.js")).checkpoint(window, "user-close");
  forgetToolCalls(call, window);
  return undefined;
}
