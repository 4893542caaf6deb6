import { type Context, orWarn, type Report } from "@peaks/runtime-fs";
import { cut } from "@peaks/text";
import { currentSession, ownedBy, requireSession } from "./current.js";
import { readRecord, type SessionRecord } from "./record.js";
import { listSessions, type Session } from "./sessions.js";

type SessionSummary = ReturnType<typeof summarize>;

function summarize(ctx: Context, session: Session, record: SessionRecord) {
  return {
    sessionId: session.id,
    sessionRoot: session.dir,
    createdAt: record.createdAt,
    lastActivity: record.lastActivity,
    outerSessionId: record.outerSessionId ?? null,
    /** Only when this window chose it. */
    mode: (ownedBy(ctx, record) && record.mode) || null,
    paused: record.pause !== undefined,
  };
}

export function describeSession(
  ctx: Context,
  options: { sessionId?: string } = {},
): Report<SessionSummary> {
  const session = requireSession(ctx, options.sessionId);
  return { data: summarize(ctx, session, readRecord(ctx.root, session)) };
}

export interface SessionList {
  sessions: (SessionSummary & { active: boolean })[];
  omitted: number;
}

/** The sessions, most recently active first. */
export function describeSessions(ctx: Context, options: { all?: boolean }): Report<SessionList> {
  const warnings: string[] = [];
  const current = orWarn(warnings, () => currentSession(ctx));
  const sessions = listSessions(ctx.root)
    .map((session) => ({
      ...summarize(ctx, session, orWarn(warnings, () => readRecord(ctx.root, session)) ?? {}),
      active: session.dir === current?.dir,
    }))
    .sort((a, b) => ((a.lastActivity ?? "") < (b.lastActivity ?? "") ? 1 : -1));
  const { items, omitted } = cut(sessions, options.all ? sessions.length : 20);
  return { data: { sessions: items, omitted }, warnings };
}
