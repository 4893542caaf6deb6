import { asWindow } from "@peaks/session";
import { heartbeat } from "../heartbeat.js";
import { dismissPredecessor, followCompaction } from "../identity.js";
import type { Call } from "../window.js";
import { findWindow, idOf } from "../window.js";
import type { Answer } from "./answer.js";

export async function sessionStart(call: Call): Promise<Answer> {
  const { source } = call.payload;
  const window =
    findWindow(call) ?? (source === "compact" ? await followCompaction(call) : undefined);
  // The briefing matters more than the bookkeeping, so a read-only folder must not lose it.
  const noted = window
    ? heartbeat(call, window, { compactedAt: undefined })
    : dismissPredecessor(call);
  await noted.catch(() => {});
  const id = idOf(call);
  const ctx = window?.ctx ?? (id ? asWindow(call.ctx, id) : call.ctx);
  const goesOn = source === "compact" || source === "resume";
  return (await import("../context.js")).workContext(ctx, goesOn ? window : undefined);
}
