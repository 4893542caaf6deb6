import { posix } from "node:path";
import {
  attempt,
  type Context,
  clearLeftovers,
  errorCode,
  exists,
  fileInfo,
  layout,
  listFiles,
  listFolders,
  move,
  PeaksError,
  type Report,
  remove,
  withLock,
} from "@peaks/runtime-fs";
import { bind, bindingPath, boundSession, OLDER_BINDING } from "./binding.js";
import { freshSession } from "./open.js";
import { isLive } from "./ownership.js";
import { OLDER_PRESENCE, presencePath, readPresenceFile } from "./presence-file.js";
import { readRecord, recordPath, type SessionRecord, updateRecord } from "./record.js";
import { listSessions, newSession, type Session } from "./sessions.js";

export interface Move {
  from: string;
  to: string;
}

export interface Reconciliation {
  applied: boolean;
  moved: Move[];
  /** Left where they are, because their new place is taken. */
  conflicts: Move[];
  /** The session that the binding is repaired to. */
  repairedBinding: string | null;
  deleted: string[];
}

function filesUnder(root: string, folder: string): string[] {
  return [
    ...listFiles(root, folder).map((name) => `${folder}/${name}`),
    ...listFolders(root, folder).flatMap((name) => filesUnder(root, `${folder}/${name}`)),
  ];
}

/** What still lies in an older place, and where it belongs. Folders merge file by file. */
export function olderLayout(root: string): Move[] {
  const older = listSessions(root).filter(({ id, dir }) => dir !== newSession(id).dir);
  const folders = [...older.map(({ dir }) => dir), `${layout.home}/sop-state`].flatMap((from) => {
    const to = `${layout.runtime}/${posix.basename(from)}`;
    if (!exists(root, to)) return { from, to };
    return filesUnder(root, from).map((file) => ({ from: file, to: to + file.slice(from.length) }));
  });
  const files = [
    { from: OLDER_BINDING, to: layout.binding },
    { from: OLDER_PRESENCE, to: layout.presence },
  ];
  return [...files, ...folders].filter(({ from }) => exists(root, from));
}

function holdsNothing(root: string, { dir }: Session): boolean {
  const bookkeeping = /\/(\.?session\.json|\.initiated|\.gitkeep)$/;
  return filesUnder(root, dir).every((file) => bookkeeping.test(file));
}

/** The presence and session files that cannot be read. They hold only who was working, and how. */
function damagedFiles(root: string): string[] {
  const isDamaged = (read: () => unknown): boolean => errorCode(attempt(read)) === "DAMAGED_FILE";
  return [
    ...(isDamaged(() => readPresenceFile(root)) ? [presencePath(root)] : []),
    ...listSessions(root)
      .filter((session) => isDamaged(() => readRecord(root, session)))
      .map((session) => recordPath(root, session)),
  ];
}

function plan(ctx: Context, olderThanDays: number) {
  const { root } = ctx;
  const sessions = listSessions(root)
    .map((session) => {
      const read = attempt(() => readRecord(root, session));
      const record: SessionRecord | undefined = read instanceof PeaksError ? undefined : read;
      const stated = Date.parse(record?.lastActivity ?? record?.createdAt ?? "");
      const at = stated || (fileInfo(root, session.dir)?.mtimeMs ?? 0);
      return { session, record, at, empty: holdsNothing(root, session) };
    })
    .sort((a, b) => Number(a.empty) - Number(b.empty) || b.at - a.at);
  const bound = attempt(() => boundSession(root));
  if (bound instanceof PeaksError && bound.code === "UNSUPPORTED_VERSION") throw bound;
  const damaged = bound instanceof PeaksError;
  const sound = !damaged && sessions.find(({ session }) => session.id === bound?.id);
  const best = sessions[0]?.session ?? (bound && freshSession(ctx.now()));
  const keep = sound ? sound.session : best;
  const cutoff = ctx.now().getTime() - olderThanDays * 86_400_000;
  const unused = sessions.filter(
    ({ session, record, at, empty }) =>
      empty && record && at <= cutoff && session.id !== keep?.id && !isLive(record, ctx.now()),
  );
  return {
    damaged,
    rebind: sound ? undefined : best,
    unused: unused.map(({ session }) => session),
  };
}

async function reconcileNow(ctx: Context, days: number, apply: boolean): Promise<Reconciliation> {
  const { root } = ctx;
  const { damaged, rebind, unused } = plan(ctx, days);
  const gone = (path: string): boolean =>
    unused.some(({ dir }) => `${path}/`.startsWith(`${dir}/`));
  const stamp = ctx.now().toISOString().replace(/[:.]/g, "-");
  const broken = [...(damaged ? [bindingPath(root)] : []), ...damagedFiles(root)];
  const setAside = broken.map((from) => ({ from, to: `${from}.damaged-${stamp}` }));
  const older = olderLayout(root).filter(({ from }) => !gone(from) && !broken.includes(from));
  const conflicts = older.filter(({ to }) => exists(root, to));
  const moved = [...setAside, ...older.filter((each) => !conflicts.includes(each))];
  if (apply) {
    for (const { dir } of unused) remove(root, dir);
    for (const { from, to } of moved) move(root, from, to);
    for (const { id, dir } of listSessions(root)) {
      if (dir !== newSession(id).dir && filesUnder(root, dir).length === 0) remove(root, dir);
    }
    if (rebind) {
      const session = newSession(rebind.id);
      if (!exists(root, session.dir)) await updateRecord(ctx, session, () => ({}));
      bind(ctx, session);
    }
  }
  const deleted = unused.map(({ id }) => id);
  return { applied: apply, moved, conflicts, repairedBinding: rebind?.id ?? null, deleted };
}

/**
 * Moves older layouts into place, repairs the binding, and deletes old sessions that hold nothing
 * and what killed processes have left.
 */
export async function reconcile(
  ctx: Context,
  { apply = false, olderThan = 7 }: { apply?: boolean; olderThan?: number },
): Promise<Report<Reconciliation>> {
  if (apply) await clearLeftovers(ctx.root);
  const work = (): Promise<Reconciliation> => reconcileNow(ctx, olderThan, apply);
  const locks = apply && exists(ctx.root, layout.home);
  const data = await (locks ? withLock(ctx.root, layout.binding, work) : work());
  const pending = !apply && (data.moved.length + data.deleted.length > 0 || data.repairedBinding);
  return {
    data,
    warnings: data.conflicts.map(({ from, to }) => `${from} stays where it is, as ${to} exists.`),
    nextActions: pending ? [`peaks workspace reconcile --apply --older-than ${olderThan}`] : [],
  };
}
