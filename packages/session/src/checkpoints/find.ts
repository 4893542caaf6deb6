import { posix } from "node:path";
import type { Context, Report } from "@peaks/runtime-fs";
import { PeaksError, relativePath } from "@peaks/runtime-fs";
import { cut } from "@peaks/text";
import { namedSession } from "../current.js";
import type { Session } from "../sessions.js";
import { listSessions } from "../sessions.js";
import type { Checkpoint } from "./checkpoint.js";
import { checkpointPaths, checkpointsOf, readCheckpoint } from "./checkpoint.js";

/** The checkpoint that a user names, by its path or just its file name, and its session. */
export function namedCheckpoint(
  root: string,
  file: string,
): { checkpoint: Checkpoint; session: Session } {
  const typed = relativePath(root, file);
  const all = listSessions(root).flatMap((session) =>
    checkpointPaths(root, session).map((path) => ({ path, session })),
  );
  const found =
    all.find(({ path }) => path === typed) ??
    all.find(({ path }) => posix.basename(path) === posix.basename(typed));
  const checkpoint = found && readCheckpoint(root, found.path);
  if (checkpoint) return { checkpoint, session: found.session };
  throw new PeaksError("CHECKPOINT_NOT_FOUND", `There is no checkpoint ${file}.`, {
    nextActions: ["peaks resume --list"],
  });
}

export interface CheckpointList {
  checkpoints: Pick<Checkpoint, "path" | "createdAt" | "reason" | "requestId" | "step" | "note">[];
  omitted: number;
}

/** The project's checkpoints, newest first. */
export function listCheckpoints(
  ctx: Context,
  options: { sessionId?: string; all?: boolean },
): Report<CheckpointList> {
  const sessions = options.sessionId
    ? [namedSession(ctx.root, options.sessionId)]
    : listSessions(ctx.root);
  const warnings: string[] = [];
  const all = sessions
    .flatMap((session) => [...checkpointsOf(ctx.root, session, warnings)])
    .sort((a, b) => (posix.basename(a.path) < posix.basename(b.path) ? 1 : -1))
    .map(({ path, createdAt, reason, requestId, step, note }) => ({
      path,
      createdAt,
      reason,
      requestId,
      step,
      note,
    }));
  const { items, omitted } = cut(all, options.all ? all.length : 20);
  return { data: { checkpoints: items, omitted }, warnings };
}
