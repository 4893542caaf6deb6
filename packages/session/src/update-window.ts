import type { Context } from "@peaks/runtime-fs";
import { FORMAT_VERSION, layout, withLock, writeJson } from "@peaks/runtime-fs";
import { ownedBy } from "./current.js";
import { readPresenceFile } from "./presence-file.js";
import type { SessionRecord } from "./record.js";
import { readRecord, updateRecord } from "./record.js";
import type { Session } from "./sessions.js";
import { windowId } from "./window.js";

/**
 * Changes what a session records of this window, and keeps the window's presence in step. Gives
 * `false` if `change` declines, or if another window has taken the session meanwhile.
 */
export function updateWindow(
  ctx: Context,
  session: Session,
  change: (record: SessionRecord) => SessionRecord | undefined,
): Promise<boolean> {
  return withLock(ctx.root, layout.binding, async () => {
    const record = readRecord(ctx.root, session);
    const fields = ownedBy(ctx, record) && change(record);
    if (!fields) return false;
    await updateRecord(ctx, session, () => fields);
    const presence = readPresenceFile(ctx.root);
    if (presence?.outerSessionId === windowId(ctx.env)) {
      const { outerSessionId = presence.outerSessionId, lastHook = presence.lastHeartbeat } =
        fields;
      const kept = { ...presence, outerSessionId, lastHeartbeat: lastHook };
      writeJson(ctx.root, layout.presence, { version: FORMAT_VERSION, ...kept });
    }
    return true;
  });
}
