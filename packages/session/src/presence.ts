import {
  type Context,
  exists,
  FORMAT_VERSION,
  layout,
  type Report,
  redact,
  withLock,
  writeJson,
} from "@peaks/runtime-fs";
import { ownSession } from "./current.js";
import { knownMode, modes } from "./modes.js";
import { openSession } from "./open.js";
import { type Presence, readPresenceFile, removePresenceFile } from "./presence-file.js";
import { readRecord, updateRecord } from "./record.js";
import type { Session } from "./sessions.js";
import { windowId } from "./window.js";

/** This window's presence if it has one, else whichever was set last. */
export function readPresence(ctx: Context): Presence | null {
  const window = windowId(ctx.env);
  const shared = readPresenceFile(ctx.root);
  if (shared?.outerSessionId === window) return shared;
  // There is one file for all windows, so each one's choice is also kept on its session.
  const session = ownSession(ctx);
  const record = session && readRecord(ctx.root, session);
  if (!session || !record?.skill) return shared ?? null;
  const { skill, mode = null, gate = null, lastActivity = null, lastHook = lastActivity } = record;
  const times = { setAt: lastActivity, lastHeartbeat: lastHook };
  return { skill, mode, gate, sessionId: session.id, outerSessionId: window, ...times };
}

export interface PresenceChange {
  skill?: string;
  mode?: string;
  gate?: string;
}

/** Records presence on a session that this window owns. What is not given stays as it was. */
export async function writePresence(
  ctx: Context,
  session: Session,
  change: PresenceChange,
): Promise<Report<Presence>> {
  const now = ctx.now().toISOString();
  const typed = change.mode && (knownMode(change.mode) ?? redact(change.mode));
  const data = await withLock(ctx.root, layout.binding, async () => {
    const record = readRecord(ctx.root, session);
    const chosen = {
      skill: redact(change.skill ?? record.skill ?? "peaks-solo"),
      mode: typed ?? record.mode ?? null,
      gate: (change.gate && redact(change.gate)) ?? record.gate ?? null,
    };
    const owner = { sessionId: session.id, outerSessionId: windowId(ctx.env) };
    const presence = { ...chosen, ...owner, setAt: now, lastHeartbeat: now };
    // A file that is damaged, or from a newer peaks, is refused here rather than replaced.
    readPresenceFile(ctx.root);
    await updateRecord(ctx, session, () => chosen);
    writeJson(ctx.root, layout.presence, { version: FORMAT_VERSION, ...presence });
    return presence;
  });
  const unknown = typed && !knownMode(typed);
  return {
    data,
    warnings: unknown ? [`"${typed}" is none of ${modes.join(", ")}, so it acts as assisted.`] : [],
  };
}

export async function setPresence(
  ctx: Context,
  change: PresenceChange & { sessionId?: string },
): Promise<Report<Presence>> {
  const { session } = await openSession(ctx, { sessionId: change.sessionId });
  return writePresence(ctx, session, change);
}

export async function clearPresence(ctx: Context): Promise<Report<{ removed: boolean }>> {
  if (!exists(ctx.root, layout.home)) return { data: { removed: false } };
  return withLock(ctx.root, layout.binding, async () => {
    const session = ownSession(ctx);
    const cleared = { skill: undefined, mode: undefined, gate: undefined };
    if (session) await updateRecord(ctx, session, () => cleared);
    return { data: { removed: removePresenceFile(ctx.root) } };
  });
}

export interface Staleness {
  stale: boolean;
  reason: "no-presence" | "outer-session-mismatch" | null;
  presence: Presence | null;
  currentOuterSessionId: string | null;
  recordedOuterSessionId: string | null;
}

/** Whether this window still has to be asked for a mode. */
export function checkPresence(ctx: Context): Staleness {
  const presence = readPresence(ctx);
  const [current, recorded] = [windowId(ctx.env), presence?.outerSessionId ?? null];
  const mismatch = current === recorded ? null : "outer-session-mismatch";
  const reason = presence ? mismatch : "no-presence";
  return {
    stale: reason !== null,
    reason,
    presence,
    currentOuterSessionId: current,
    recordedOuterSessionId: recorded,
  };
}
