import type { Context, Env } from "@peaks/runtime-fs";
import { layout, orAbsent, PeaksError, parseId, withLock } from "@peaks/runtime-fs";
import { action } from "@peaks/text";
import { boundSession, readPresenceFile, writePresenceFile } from "./binding.js";
import { readRecord, type SessionRecord, updateRecord } from "./record.js";
import { findSession, listSessions, type Session } from "./sessions.js";

/**
 * An agent that another one started inherits that one's variable. Codex's come first, since the hooks of
 * Claude Code and OpenCode can take them out of their shells. `CODEX_THREAD_ID` differs in a sub-agent.
 */
const variables = [
  "PEAKS_OUTER_SESSION_ID",
  "CODEX_SESSION_ID",
  "CODEX_THREAD_ID",
  "CLAUDE_CODE_SESSION_ID",
  "OPENCODE_SESSION_ID",
  "CURSOR_CONVERSATION_ID",
  "GEMINI_SESSION_ID",
];

/** The id of the agent window that peaks runs in. All callers without one are the window `null`. */
export function windowId(env: Env): string | null {
  return variables.map((name) => env[name]?.trim()).find(Boolean) ?? null;
}

/** The same world as one window sees it, for a caller that learnt the id some other way. */
export function asWindow(ctx: Context, id: string | null): Context {
  const none = Object.fromEntries(variables.map((name) => [name, undefined]));
  return { ...ctx, env: { ...ctx.env, ...none, PEAKS_OUTER_SESSION_ID: id ?? undefined } };
}

/** Every session that names this window as its owner, the most recently active first. */
export function sessionsOwned(ctx: Context): Session[] {
  const window = windowId(ctx.env);
  return listSessions(ctx.root)
    .flatMap((session) => {
      // Another session's damaged file must not stop this window. `resume` reports it.
      const record = orAbsent(() => readRecord(ctx.root, session));
      if (!record || record.outerSessionId !== window) return [];
      return { session, at: record.lastActivity ?? "" };
    })
    .sort((a, b) => (a.at < b.at ? 1 : -1))
    .map(({ session }) => session);
}

export function ownedBy(ctx: Context, record: SessionRecord): boolean {
  return (record.outerSessionId ?? null) === windowId(ctx.env);
}

/** The bound session, if this window owns it. */
export function ownBoundSession(ctx: Context): Session | undefined {
  const bound = boundSession(ctx.root);
  return bound && ownedBy(ctx, readRecord(ctx.root, bound)) ? bound : undefined;
}

/** The session that this window owns, whatever the binding says. */
export function ownSession(ctx: Context): Session | undefined {
  return ownBoundSession(ctx) ?? sessionsOwned(ctx)[0];
}

/** The session with this id, or `SESSION_NOT_FOUND`. */
export function namedSession(root: string, id: string): Session {
  const session = findSession(root, parseId(id, "session id"));
  if (session) return session;
  throw new PeaksError("SESSION_NOT_FOUND", `There is no session ${id}.`, {
    nextActions: [action("peaks session list")],
  });
}

/** The session that a command means: the one named, else this window's, else the bound one. */
export function currentSession(ctx: Context, id?: string): Session | undefined {
  if (id !== undefined) return namedSession(ctx.root, id);
  return ownSession(ctx) ?? boundSession(ctx.root);
}

/** `currentSession`, or `NO_ACTIVE_SESSION`. */
export function requireSession(ctx: Context, id?: string): Session {
  const session = currentSession(ctx, id);
  if (session) return session;
  throw new PeaksError("NO_ACTIVE_SESSION", "This project has no active session.", {
    nextActions: [action("peaks workspace init")],
  });
}

/** What this window chose. peaks-loop kept that in the presence file alone, and not on the session. */
export function choiceOf(
  ctx: Context,
  record: SessionRecord = {},
): Pick<SessionRecord, "skill" | "mode" | "gate"> {
  if (record.skill || record.mode) return record;
  const presence = readPresenceFile(ctx.root);
  return presence?.outerSessionId === windowId(ctx.env) ? presence : record;
}

/** The mode that this window chose, if that was on the session named. Another window's never applies. */
export function currentMode(ctx: Context, id?: string): string | null {
  const session = id === undefined ? ownSession(ctx) : namedSession(ctx.root, id);
  const record = session && readRecord(ctx.root, session);
  return record && !ownedBy(ctx, record) ? null : (choiceOf(ctx, record).mode ?? null);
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
      writePresenceFile(ctx.root, { ...presence, outerSessionId, lastHeartbeat: lastHook });
    }
    return true;
  });
}
