import type { Context } from "@peaks/runtime-fs";
import { exists, FORMAT_VERSION, readJson, repairable, updateJson } from "@peaks/runtime-fs";
import * as v from "valibot";
import { REPAIR, type Session } from "./sessions.js";

const text = v.optional(v.string());

const Record = v.looseObject({
  sessionId: text,
  createdAt: text,
  lastActivity: text,
  /** The window that owns the session. `null` is the window with no id; absent is no owner. */
  outerSessionId: v.nullish(v.string()),
  // What the owner chose. None of it survives a change of owner.
  skill: v.nullish(v.string()),
  mode: v.nullish(v.string()),
  gate: v.nullish(v.string()),
  /** When the owner's hooks last reported, unless it has ended since. */
  lastHook: text,
  /** The id that the owner's hooks report, where its shell commands see another or none. */
  hookId: text,
  /** When the owner began a compaction that it has not been briefed after. */
  compactedAt: text,
  /** The last event that the owner's hooks acted on, as a host may deliver one twice. */
  lastEvent: v.optional(v.object({ key: v.string(), at: v.string() })),
  /** Where the work stood each time that the stop hook sent the owner back, at this step. */
  sentBack: v.optional(v.object({ step: v.string(), marks: v.array(v.string()) })),
  pause: v.optional(v.object({ checkpoint: v.string(), at: v.string() })),
  /** The last accepted resume, the request states then, and how many in a row found them unchanged. */
  stall: v.optional(v.object({ at: v.string(), states: v.string(), count: v.number() })),
});

export type SessionRecord = v.InferOutput<typeof Record>;

export function recordPath(root: string, { dir }: Session): string {
  const [current, older] = [`${dir}/session.json`, `${dir}/.session.json`];
  return !exists(root, current) && exists(root, older) ? older : current;
}

/** A session's own file. One that has none gives an empty record. */
export function readRecord(root: string, session: Session): SessionRecord {
  return repairable(REPAIR, () => readJson(root, recordPath(root, session), Record)) ?? {};
}

/** Merges fields into a session's file, making it if need be. An `undefined` field is removed. */
export async function updateRecord(
  ctx: Context,
  session: Session,
  change: (record: SessionRecord) => SessionRecord,
): Promise<void> {
  const now = ctx.now().toISOString();
  await updateJson(ctx.root, recordPath(ctx.root, session), Record, (record = {}) => ({
    version: FORMAT_VERSION,
    sessionId: session.id,
    createdAt: now,
    ...record,
    lastActivity: now,
    ...change(record),
  }));
}

const LIVE_FOR_MS = 10 * 60_000;

/** Whether a session's owner is still at work: its hooks reported lately and it has not ended. */
export function isLive({ lastHook }: SessionRecord, now: Date): boolean {
  return lastHook !== undefined && now.getTime() - Date.parse(lastHook) < LIVE_FOR_MS;
}

export const modes = ["full-auto", "assisted", "swarm", "strict"] as const;
export type Mode = (typeof modes)[number];

export function knownMode(name: string): Mode | undefined {
  return modes.find((mode) => mode === name.trim().toLowerCase());
}

/** How a stored mode acts. One that peaks does not know acts as assisted. */
export function actingMode(name: string): Mode {
  return knownMode(name) ?? "assisted";
}

export function isUnattended(mode: Mode): boolean {
  return mode === "full-auto" || mode === "swarm";
}
