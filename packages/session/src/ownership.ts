import type { Context } from "@peaks/runtime-fs";
import { layout, withLock } from "@peaks/runtime-fs";
import { bind, boundSession } from "./binding.js";
import { ownedBy, ownSession, sessionsOwned } from "./current.js";
import { readPresenceFile, removePresenceFile } from "./presence-file.js";
import type { SessionRecord } from "./record.js";
import { readRecord, updateRecord } from "./record.js";
import type { Session } from "./sessions.js";
import { findSession } from "./sessions.js";
import { windowId } from "./window.js";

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
