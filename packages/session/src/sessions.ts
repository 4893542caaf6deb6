import type { Context } from "@peaks/runtime-fs";
import {
  exists,
  FORMAT_VERSION,
  layout,
  listFiles,
  listFolders,
  readJson,
  repairable,
  updateJson,
} from "@peaks/runtime-fs";
import { fileStem, isId } from "@peaks/text";
import * as v from "valibot";

export interface Session {
  id: string;
  /** Its folder, relative to the root. */
  dir: string;
}

/** Sets a damaged binding, presence or session file aside. */
export const REPAIR = "peaks workspace reconcile --apply";

/** A folder that holds one of these is a session, whatever its name. */
const marks = [
  "session.json",
  ".session.json",
  "prd",
  "rd",
  "qa",
  "ui",
  "sc",
  "txt",
  "checkpoints",
];

const reserved =
  /^(?:memory|cache|code|sop-state|playwright-(?:sessions|userdata)|(?:session|active-skill)\.json)$/i;

/** Whether peaks uses this name for something other than a session. */
export function isReserved(id: string): boolean {
  return reserved.test(id) || id.endsWith(".lock");
}

function isSession(root: string, { id, dir }: Session): boolean {
  return isId(id) && !isReserved(id) && marks.some((mark) => exists(root, `${dir}/${mark}`));
}

/** Where a new session with this id goes. */
export function newSession(id: string): Session {
  return { id, dir: `${layout.runtime}/${fileStem(id)}` };
}

/** Every session, those in the older place directly under `.peaks/` last. */
export function listSessions(root: string): Session[] {
  return [layout.runtime, layout.home].flatMap((parent) =>
    listFolders(root, parent)
      .map((id) => ({ id, dir: `${parent}/${id}` }))
      .filter((session) => isSession(root, session)),
  );
}

export function findSession(root: string, id: string): Session | undefined {
  const places = [newSession(id), { id, dir: `${layout.home}/${id}` }];
  return places.find((session) => isSession(root, session));
}

export function filesUnder(root: string, folder: string): string[] {
  return [
    ...listFiles(root, folder).map((name) => `${folder}/${name}`),
    ...listFolders(root, folder).flatMap((name) => filesUnder(root, `${folder}/${name}`)),
  ];
}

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
