import { posix } from "node:path";
import { type GitStatus, verifyWorktrees, type WorktreeVerdict } from "@peaks/git";
import { type Context, exists, orWarn } from "@peaks/runtime-fs";
import type { Checkpoint, Session, SessionRecord } from "@peaks/session";
import { checkpointFolder, newestCheckpoint, readRecord } from "@peaks/session";
import type { Option } from "@peaks/text";
import { action } from "@peaks/text";

/** What the briefing shows of a checkpoint. `session resume` prints the rest. */
export type CheckpointSummary = Pick<Checkpoint, "path" | "createdAt" | "reason"> &
  Partial<
    Pick<Checkpoint, "note" | "currentPlan" | "openQuestions" | "recentDecisions" | "todoState">
  >;

export interface Saved {
  session: Session;
  record: SessionRecord;
  checkpoint: CheckpointSummary | null;
  worktrees: WorktreeVerdict[];
  options: Option[];
}

const shorten = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length - 1)}…` : text;

function summarize(checkpoint: Checkpoint, whole: boolean): CheckpointSummary {
  const text = (value: string): string | undefined =>
    (whole ? value : shorten(value, 300)) || undefined;
  const list = (items: string[]): string[] | undefined => {
    if (whole || items.length === 0) return items.length > 0 ? items : undefined;
    const more = items.length > 4 ? [`and ${items.length - 3} more`] : [];
    return [...items.slice(0, 4 - more.length).map((item) => shorten(item, 100)), ...more];
  };
  const { path, createdAt, reason } = checkpoint;
  return {
    path,
    createdAt,
    reason,
    note: text(checkpoint.note),
    currentPlan: text(checkpoint.currentPlan),
    openQuestions: list(checkpoint.openQuestions),
    recentDecisions: list(checkpoint.recentDecisions),
    todoState: list(checkpoint.todoState),
  };
}

function brokenPauseOptions(session: Session, latest: Checkpoint | undefined): Option[] {
  const clear: Option = {
    id: "clear-pause",
    label: "Clear the pause",
    command: action("peaks pause", "--clear", "--session-id", session.id),
    recommended: false,
  };
  if (!latest) return [clear];
  const command = action("peaks resume", "--checkpoint", posix.basename(latest.path));
  return [{ id: "latest", label: "Use the latest checkpoint", command, recommended: false }, clear];
}

export interface SavedQuery {
  requestId?: string;
  picked?: Checkpoint;
  status?: GitStatus;
  whole?: boolean;
}

/** What a session saved, and what has become of its worktrees since. */
export function readSaved(
  ctx: Context,
  session: Session,
  query: SavedQuery,
  warnings: string[],
): Saved {
  const record = orWarn(warnings, () => readRecord(ctx.root, session)) ?? {};
  const belongs = ({ requestId }: Checkpoint): boolean =>
    !query.requestId || !requestId || requestId === query.requestId;
  const checkpoint = query.picked ?? newestCheckpoint(ctx.root, session, warnings, belongs);
  const named = record.pause?.checkpoint;
  const broken =
    named !== undefined &&
    !exists(ctx.root, `${checkpointFolder(session)}/${posix.basename(named)}`);
  if (broken) warnings.push(`The pause names the checkpoint ${named}, which is gone.`);
  return {
    session,
    record,
    checkpoint: checkpoint ? summarize(checkpoint, query.whole ?? false) : null,
    worktrees:
      orWarn(warnings, () => verifyWorktrees(ctx, checkpoint?.worktrees ?? [], query.status)) ?? [],
    options: broken && !query.picked ? brokenPauseOptions(session, checkpoint) : [],
  };
}
