import type { Context, Report } from "@peaks/runtime-fs";
import { layout, PeaksError, parseId, requirePortableId, withLock } from "@peaks/runtime-fs";
import { bind, boundSession, readPresenceFile, removePresenceFile } from "./binding.js";
import { ownBoundSession, ownedBy, sessionsOwned, windowId } from "./current.js";
import { isLive, readRecord, type SessionRecord, updateRecord } from "./record.js";
import type { Session } from "./sessions.js";
import { findSession, isReserved, listSessions, makeCacheFolder, newSession } from "./sessions.js";

/** What belongs to a window rather than to its session. */
function windowFields(record: SessionRecord): SessionRecord {
  const { skill, mode, gate, lastHook, hookId, compactedAt, lastEvent, sentBack } = record;
  return { skill, mode, gate, lastHook, hookId, compactedAt, lastEvent, sentBack };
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

/** `takeSession`, for a caller that holds the lock on `layout.binding`. `owned` are this window's sessions. */
async function takeLocked(
  ctx: Context,
  session: Session,
  owned: readonly Session[],
): Promise<void> {
  const previous = ownBoundSession(ctx) ?? owned[0];
  const carried = windowFields(previous ? readRecord(ctx.root, previous) : {});
  await updateRecord(ctx, session, (record) => ({
    ...(ownedBy(ctx, record) && previous?.dir === session.dir ? {} : carried),
    outerSessionId: windowId(ctx.env),
  }));
  if (boundSession(ctx.root)?.dir !== session.dir) bind(ctx, session);
  for (const other of owned.filter(({ dir }) => dir !== session.dir)) {
    await updateRecord(ctx, other, () => ({ ...windowFields({}), outerSessionId: undefined }));
  }
  clearForeignPresence(ctx, session);
}

/** Makes this window the only owner of a session, and of no other. Its own mode comes along. */
export function takeSession(ctx: Context, session: Session): Promise<void> {
  return withLock(ctx.root, layout.binding, () => takeLocked(ctx, session, sessionsOwned(ctx)));
}

export interface OpenOptions {
  sessionId?: string;
  /** Take over the session that another window bound, instead of making a new one. */
  noRotateOnOuterMismatch?: boolean;
}

export interface Opened {
  session: Session;
  rotation?: { previousSessionId: string; reason: "outer-session-mismatch" };
}

export function freshSession(now: Date): Session {
  const hex = Math.floor(Math.random() * 16 ** 6).toString(16);
  return newSession(`${now.toISOString().slice(0, 10)}-session-${hex.padStart(6, "0")}`);
}

function chosenSession(root: string, id: string): Session {
  const reserved = `peaks uses the name ${id} itself. Choose another session id.`;
  if (isReserved(parseId(id, "session id"))) throw new PeaksError("INVALID_ID", reserved);
  const taken = listSessions(root).map((session) => session.id);
  requirePortableId(id, taken);
  return findSession(root, id) ?? newSession(id);
}

/** Gives this window a session: its own, the one named, or a new one. Callers at once share it. */
export async function openSession(ctx: Context, options: OpenOptions = {}): Promise<Opened> {
  const chosen =
    options.sessionId === undefined ? undefined : chosenSession(ctx.root, options.sessionId);
  const isReady = (own?: Session): own is Session =>
    !!own && (options.sessionId ?? own.id) === own.id && !!findSession(ctx.root, own.id);
  const usual = ownBoundSession(ctx);
  if (isReady(usual)) return { session: usual };
  return withLock(ctx.root, layout.binding, async () => {
    const [bound, owned] = [boundSession(ctx.root), sessionsOwned(ctx)];
    const own = ownBoundSession(ctx) ?? owned[0];
    if (bound && isReady(own)) return { session: own };
    const kept = chosen ?? own ?? (options.noRotateOnOuterMismatch ? bound : undefined);
    const session = kept ?? freshSession(ctx.now());
    await takeLocked(ctx, session, owned);
    if (kept || !bound) return { session };
    return { session, rotation: { previousSessionId: bound.id, reason: "outer-session-mismatch" } };
  });
}

export async function initWorkspace(
  ctx: Context,
  options: OpenOptions,
): Promise<Report<{ sessionId: string; sessionRoot: string } & Pick<Opened, "rotation">>> {
  const { session, rotation } = await openSession(ctx, options);
  makeCacheFolder(ctx.root);
  return { data: { sessionId: session.id, sessionRoot: session.dir, rotation } };
}
