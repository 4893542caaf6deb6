import type { SessionRecord } from "@peaks/session";
import { updateWindow } from "@peaks/session";
import { millisecondsSince } from "./identity.js";
import type { Call, Window } from "./window.js";
import { idOf } from "./window.js";

const REPEAT_WITHIN_MS = 10_000;

/** What any sign of life records. */
function alive(call: Call, { outerSessionId, hookId }: SessionRecord): SessionRecord {
  const id = idOf(call) ?? hookId;
  return { lastHook: call.ctx.now().toISOString(), hookId: id === outerSessionId ? undefined : id };
}

/** Records that a window is alive. Whatever event comes next is no repeat. */
export async function heartbeat(call: Call, window: Window, more?: SessionRecord): Promise<void> {
  await updateWindow(window.ctx, window.session, (record) => ({
    ...alive(call, record),
    lastEvent: undefined,
    ...more,
  }));
}

/** Records an event. Of several deliveries of it, only one is told `true`. */
export function firstDelivery(
  call: Call,
  window: Window,
  key: string,
  more?: SessionRecord,
): Promise<boolean> {
  return updateWindow(window.ctx, window.session, (record) => {
    const { lastEvent } = record;
    if (lastEvent?.key === key && millisecondsSince(call, lastEvent.at) < REPEAT_WITHIN_MS)
      return undefined;
    return {
      ...alive(call, record),
      lastEvent: { key, at: call.ctx.now().toISOString() },
      ...more,
    };
  });
}
