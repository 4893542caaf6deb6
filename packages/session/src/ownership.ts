import type { Context } from "@peaks/runtime-fs";
import { FORMAT_VERSION, layout, withLock, writeJson } from "@peaks/runtime-fs";
import { bind, boundSession, readPresenceFile, removePresenceFile } from "./binding.js";
import { ownedBy, ownSession, sessionsOwned, windowId } from "./current.js";
import type { Session, SessionRecord } from "./sessions.js";
import { findSession, readRecord, updateRecord } from "./sessions.js";

const LIVE_FOR_MS = 10 * 60_000;

/** Whether a session's owner is still at work: its hooks reported lately and it has not ended. */
export function isLive({ lastHook }: SessionRecord, now: Date): boolean {
  return lastHook !== undefined && now.getTime() - Date.parse(lastHook) < LIVE_FOR_MS;
}

/** What belongs to a window rather than to its session. */
function windowFields(record: SessionRecord): SessionRecord {
  const { skill, mode, gate, lastHook, hookId, compactedAt, lastEvent } = record;
  return { skill, mode, gate, lastHook, hookId, compactedAt, lastEvent };
}

/** Clears another window's presence, unless that window is live on some other session. */
function clearForeignPresence(ctx: Context, taken: Session): void {
  const presence = readPresenceFile(ctx.root);
  if (!presence || presence.outerSessionId === windowId(ctx.env)) return;
  const session = presence.sessionId ? findSession(ctx.root, presence.sessionId) : undefined;
  const live =
    session && session.dir !== taken.dir && isLive(readRecord(ctx.root, session), ctx.now());
  if (!live) removePresenceFile(ctx.root);
}

/** `takeSession`, for a caller that holds the lock on `layout.binding`. */
export async function takeLocked(ctx: Context, session: Session): Promise<void> {
  const previous = ownSession(ctx);
  const carried = windowFields(previous ? readRecord(ctx.root, previous) : {});
  await updateRecord(ctx, session, (record) => ({
    ...(ownedBy(ctx, record) && previous?.dir === session.dir ? {} : carried),
    outerSessionId: windowId(ctx.env),
  }));
  if (boundSession(ctx.root)?.dir !== session.dir) bind(ctx, session);
  for (const other of sessionsOwned(ctx).filter(({ dir }) => dir !== session.dir)) {
    await updateRecord(ctx, other, () => ({ ...windowFields({}), outerSessionId: undefined }));
  }
  clearForeignPresence(ctx, session);
}

/** Makes this window the only owner of a session, and of no other. Its own mode comes along. */
export function takeSession(ctx: Context, session: Session): Promise<void> {
  return withLock(ctx.root, layout.binding, () => takeLocked(ctx, session));
}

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
