import { posix } from "node:path";
import {
  attempt,
  type Context,
  clearLeftovers,
  errorCode,
  exists,
  fileInfo,
  layout,
  move,
  orAbsent,
  PeaksError,
  type Report,
  remove,
  withLock,
} from "@peaks/runtime-fs";
import {
  bind,
  bindingPath,
  boundSession,
  OLDER_BINDING,
  OLDER_PRESENCE,
  presencePath,
  readPresenceFile,
} from "./binding.js";
import { freshSession } from "./open.js";
import { isLive, readRecord, recordPath, updateRecord } from "./record.js";
import { filesUnder, listSessions, newSession, type Session } from "./sessions.js";

export interface Move {
  from: string;
  to: string;
}

/** The sessions that are not yet in their place under `_runtime/`. */
function olderSessions(root: string): Session[] {
  return listSessions(root).filter(({ id, dir }) => dir !== newSession(id).dir);
}

/** What still lies in an older place, and where it belongs. Folders merge file by file. */
export function olderLayout(root: string): Move[] {
  const older = [...olderSessions(root).map(({ dir }) => dir), `${layout.home}/sop-state`];
  const folders = older.flatMap((from) => {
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

export interface Reconciliation {
  applied: boolean;
  moved: Move[];
  /** Left where they are, because their new place is taken. */
  conflicts: Move[];
  /** The session that the binding is repaired to. */
  repairedBinding: string | null;
  deleted: string[];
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

/** Every session, the best one to bind first: one that holds something, then the latest. */
function candidates(root: string) {
  return listSessions(root)
    .map((session) => {
      const record = orAbsent(() => readRecord(root, session));
      const stated = Date.parse(record?.lastActivity ?? record?.createdAt ?? "");
      const activeAt = stated || (fileInfo(root, session.dir)?.mtimeMs ?? 0);
      return { session, record, activeAt, empty: holdsNothing(root, session) };
    })
    .sort((a, b) => Number(a.empty) - Number(b.empty) || b.activeAt - a.activeAt);
}

/** What there is to do. It changes nothing. */
function plan(ctx: Context, olderThanDays: number) {
  const { root } = ctx;
  const now = ctx.now();
  const sessions = candidates(root);
  const bound = attempt(() => boundSession(root));
  if (errorCode(bound) === "UNSUPPORTED_VERSION") throw bound;
  const bindingDamaged = bound instanceof PeaksError;
  const sound = sessions.find(({ session }) => !bindingDamaged && session.id === bound?.id);
  const rebind = sound ? undefined : (sessions[0]?.session ?? (bound && freshSession(now)));

  const kept = sound?.session ?? rebind;
  const cutoff = now.getTime() - olderThanDays * 86_400_000;
  const unused = sessions.flatMap(({ session, empty, activeAt, record }) => {
    const isIdle = activeAt <= cutoff && record && !isLive(record, now);
    return empty && isIdle && session.id !== kept?.id ? session : [];
  });

  const stamp = now.toISOString().replace(/[:.]/g, "-");
  const broken = [...(bindingDamaged ? [bindingPath(root)] : []), ...damagedFiles(root)];
  const setAside = broken.map((from) => ({ from, to: `${from}.damaged-${stamp}` }));
  const isUnused = (path: string): boolean =>
    unused.some(({ dir }) => `${path}/`.startsWith(`${dir}/`));
  const older = olderLayout(root).filter(({ from }) => !isUnused(from) && !broken.includes(from));
  const conflicts = older.filter(({ to }) => exists(root, to));
  const moved = [...setAside, ...older.filter((each) => !conflicts.includes(each))];
  return { moved, conflicts, unused, rebind };
}

type Repairs = ReturnType<typeof plan>;

/** The caller holds the lock on `layout.binding`. */
async function carryOut(ctx: Context, { moved, unused, rebind }: Repairs): Promise<void> {
  const { root } = ctx;
  for (const { dir } of unused) remove(root, dir);
  for (const { from, to } of moved) move(root, from, to);
  for (const { dir } of olderSessions(root))
    if (filesUnder(root, dir).length === 0) remove(root, dir);
  if (!rebind) return;
  const session = newSession(rebind.id);
  if (!exists(root, session.dir)) await updateRecord(ctx, session, () => ({}));
  bind(ctx, session);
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
  const work = async (): Promise<Reconciliation> => {
    const planned = plan(ctx, olderThan);
    if (apply) await carryOut(ctx, planned);
    const { moved, conflicts, rebind, unused } = planned;
    const deleted = unused.map(({ id }) => id);
    return { applied: apply, moved, conflicts, repairedBinding: rebind?.id ?? null, deleted };
  };
  const locks = apply && exists(ctx.root, layout.home);
  const data = await (locks ? withLock(ctx.root, layout.binding, work) : work());
  const stays = ({ from, to }: Move): string => `${from} stays where it is, as ${to} exists.`;
  return { data, warnings: data.conflicts.map(stays) };
}
