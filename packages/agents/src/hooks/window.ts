import type { Context } from "@peaks/runtime-fs";
import { attempt, PeaksError } from "@peaks/runtime-fs";
import type { Session, SessionRecord } from "@peaks/session";
import { asWindow, boundSession, listSessions, ownSession, readRecord } from "@peaks/session";
import type { Host } from "../hosts.js";
import type { Payload } from "./payload.js";
import { hookIdOf } from "./payload.js";

/** One delivery of an event. */
export interface Call {
  ctx: Context;
  host: Host;
  payload: Payload;
}

/** An agent window with its session. `ctx` sees what the window's shell commands see. */
export interface Window {
  ctx: Context;
  session: Session;
  record: SessionRecord;
}

function windowOn(ctx: Context, session: Session | PeaksError | undefined): Window | undefined {
  if (!session || session instanceof PeaksError) return undefined;
  const record = attempt(() => readRecord(ctx.root, session));
  if (record instanceof PeaksError) return undefined;
  return { ctx: asWindow(ctx, record.outerSessionId ?? null), session, record };
}

/** The window that took a session last. */
export function boundWindow(ctx: Context): Window | undefined {
  return windowOn(
    ctx,
    attempt(() => boundSession(ctx.root)),
  );
}

/** The first window whose record matches. The bound one nearly always does, so it is tried first. */
export function searchWindows(
  ctx: Context,
  matches: (record: SessionRecord) => boolean,
): Window | undefined {
  const bound = boundWindow(ctx);
  if (bound && matches(bound.record)) return bound;
  return listSessions(ctx.root)
    .map((session) => windowOn(ctx, session))
    .find((window) => window && matches(window.record));
}

/** The payload's id, unless the user has named the window for hooks and shell alike. */
export function idOf({ ctx, payload }: Call): string | undefined {
  return ctx.env.PEAKS_OUTER_SESSION_ID?.trim() ? undefined : hookIdOf(payload);
}

/** Whether shell commands are sure to see the id that this call has. */
export function shellSharesId(call: Call): boolean {
  const { idVariable } = call.host;
  return !idOf(call) || (idVariable !== undefined && call.ctx.env[idVariable] === idOf(call));
}

/** The window that a call comes from, if it has a session. */
export function findWindow(call: Call): Window | undefined {
  const { ctx } = call;
  const id = idOf(call);
  if (id === undefined) return windowOn(ctx, ownSession(ctx));
  const known = searchWindows(ctx, (record) => [record.outerSessionId, record.hookId].includes(id));
  if (known || shellSharesId(call)) return known;
  // A shell that is told no id leaves a session with no owner's name. The first hook claims it.
  const bound = boundWindow(ctx);
  return bound && !bound.record.outerSessionId && !bound.record.hookId ? bound : undefined;
}
