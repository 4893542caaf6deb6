import { dispatchFolder } from "@peaks/requests";
import type { Context } from "@peaks/runtime-fs";
import { exists, fileInfo, listFiles, PeaksError } from "@peaks/runtime-fs";
import type { Session } from "@peaks/session";
import { currentSession, listSessions } from "@peaks/session";
import type { BatchRef } from "../jobs/store.js";
import { recordPath } from "../jobs/store.js";

/** A session's batches, the one changed last first. */
export function batchesIn(root: string, session: Session): BatchRef[] {
  const changed = (ref: BatchRef): number => fileInfo(root, recordPath(ref))?.mtimeMs ?? 0;
  return listFiles(root, dispatchFolder(session))
    .filter((name) => name.endsWith(".json"))
    .map((name) => ({ root, id: name.slice(0, -".json".length), session }))
    .sort((a, b) => changed(b) - changed(a));
}

/** A batch by id, in the current session or else in any. With no id, the current session's latest. */
export function requireBatch(
  ctx: Context,
  { batchId, sessionId }: { batchId?: string; sessionId?: string },
): BatchRef {
  const current = [currentSession(ctx, sessionId) ?? []].flat();
  const sessions = sessionId ? current : [...current, ...listSessions(ctx.root).reverse()];
  const [found] =
    batchId === undefined
      ? current.flatMap((session) => batchesIn(ctx.root, session))
      : sessions
          .map((session) => ({ root: ctx.root, id: batchId, session }))
          .filter((ref) => exists(ctx.root, recordPath(ref)));
  if (found) return found;
  throw new PeaksError(
    "BATCH_NOT_FOUND",
    batchId ? `There is no batch ${batchId}.` : "This session has dispatched nothing.",
  );
}
