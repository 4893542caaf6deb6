import type { Context, Report } from "@peaks/runtime-fs";
import {
  attempt,
  layout,
  makeFolder,
  PeaksError,
  parseId,
  refuseCaseClash,
  withLock,
} from "@peaks/runtime-fs";
import { boundSession } from "./binding.js";
import { ownSession } from "./current.js";
import { takeLocked } from "./ownership.js";
import type { Session } from "./sessions.js";
import { findSession, isReserved, listSessions, newSession } from "./sessions.js";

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
  if (isReserved(parseId(id, "session id"))) {
    throw new PeaksError(
      "INVALID_ID",
      `peaks uses the name ${id} itself. Choose another session id.`,
    );
  }
  refuseCaseClash(
    id,
    listSessions(root).map((session) => session.id),
  );
  return findSession(root, id) ?? newSession(id);
}

/** This window's session if it has one on disk, and it is the one asked for. */
function reusable(ctx: Context, { sessionId }: OpenOptions): Session | undefined {
  const own = ownSession(ctx);
  const wanted = own && (sessionId ?? own.id) === own.id;
  return wanted && boundSession(ctx.root) ? findSession(ctx.root, own.id) : undefined;
}

/** Gives this window a session: its own, the one named, or a new one. Callers at once share it. */
export async function openSession(ctx: Context, options: OpenOptions = {}): Promise<Opened> {
  const chosen =
    options.sessionId === undefined ? undefined : chosenSession(ctx.root, options.sessionId);
  const ready = reusable(ctx, options);
  if (ready) return { session: ready };
  return withLock(ctx.root, layout.binding, async () => {
    const bound = boundSession(ctx.root);
    const kept = chosen ?? ownSession(ctx) ?? (options.noRotateOnOuterMismatch ? bound : undefined);
    const session = kept ?? freshSession(ctx.now());
    await takeLocked(ctx, session);
    if (kept || !bound) return { session };
    return { session, rotation: { previousSessionId: bound.id, reason: "outer-session-mismatch" } };
  });
}

export async function initWorkspace(
  ctx: Context,
  options: OpenOptions,
): Promise<Report<{ sessionId: string; sessionRoot: string } & Pick<Opened, "rotation">>> {
  const { session, rotation } = await openSession(ctx, options);
  // Reading commands may fill this folder, but may not make it.
  attempt(() => makeFolder(ctx.root, layout.cache));
  return { data: { sessionId: session.id, sessionRoot: session.dir, rotation } };
}
