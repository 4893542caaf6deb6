import { posix } from "node:path";
import { SavedWorktree } from "@peaks/git";
import type { Context, Report } from "@peaks/runtime-fs";
import { listFiles, orWarn, PeaksError, readJson, relativePath } from "@peaks/runtime-fs";
import { action, cut, oneLine } from "@peaks/text";
import * as v from "valibot";
import { namedSession, requireSession } from "../current.js";
import { listSessions, type Session } from "../sessions.js";

const text = v.nullish(v.string(), "");
const list = v.nullish(v.array(v.string()), () => []);

/** The fields that the agent may fill in. */
const Said = v.object({
  currentPlan: text,
  openQuestions: list,
  recentDecisions: list,
  recentArtifactPaths: list,
  gitStatus: text,
  skillsActive: list,
  todoState: list,
  reason: text,
  note: text,
});

/** Lists are one item a line. What is not given carries over; `""` clears it. */
export type CheckpointInput = Partial<Record<keyof typeof Said.entries, string>> & {
  /** Makes the to-do list from that of the last checkpoint. */
  editTodos?(earlier: string[]): string[];
};

export const StoredCheckpoint = v.object({
  ...Said.entries,
  sessionId: text,
  lastActivity: text,
  createdAt: v.string(),
  requestId: v.nullish(v.string(), null),
  step: v.nullish(v.string(), null),
  branch: v.nullish(v.string(), null),
  head: v.nullish(v.string(), null),
  worktrees: v.optional(v.array(SavedWorktree), () => []),
});

export type Checkpoint = v.InferOutput<typeof StoredCheckpoint> & { path: string };

export function checkpointFolder({ dir }: Session): string {
  return `${dir}/checkpoints`;
}

/** The paths of a session's checkpoints, newest first. */
export function checkpointPaths(root: string, session: Session): string[] {
  const folder = checkpointFolder(session);
  const names = listFiles(root, folder).filter((name) => /^\d.*\.json$/.test(name));
  return names.reverse().map((name) => `${folder}/${name}`);
}

function readCheckpoint(root: string, path: string): Checkpoint | undefined {
  const stored = readJson(root, path, StoredCheckpoint);
  return stored && { ...stored, path };
}

/** A session's checkpoints, newest first, read one at a time. A damaged one is named and passed over. */
export function* checkpointsOf(
  root: string,
  session: Session,
  warnings: string[] = [],
): Generator<Checkpoint> {
  for (const path of checkpointPaths(root, session)) {
    const checkpoint = orWarn(warnings, () => readCheckpoint(root, path));
    if (checkpoint) yield checkpoint;
  }
}

/** The newest checkpoint that `wanted` accepts. */
export function newestCheckpoint(
  root: string,
  session: Session,
  warnings: string[],
  wanted: (checkpoint: Checkpoint) => boolean = () => true,
): Checkpoint | undefined {
  for (const checkpoint of checkpointsOf(root, session, warnings))
    if (wanted(checkpoint)) return checkpoint;
  return undefined;
}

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
    nextActions: [action("peaks resume", "--list")],
  });
}

/** What a list shows of a checkpoint. */
function summaryOf({ path, createdAt, reason, requestId, step, note }: Checkpoint) {
  return { path, createdAt, reason, requestId, step, note };
}

/** The project's checkpoints, newest first. */
export function listCheckpoints(
  ctx: Context,
  options: { sessionId?: string; all?: boolean },
): Report<{ checkpoints: ReturnType<typeof summaryOf>[]; omitted: number }> {
  const sessions = options.sessionId
    ? [namedSession(ctx.root, options.sessionId)]
    : listSessions(ctx.root);
  const warnings: string[] = [];
  const all = sessions
    .flatMap((session) => [...checkpointsOf(ctx.root, session, warnings)])
    .sort((a, b) => (posix.basename(a.path) < posix.basename(b.path) ? 1 : -1))
    .map(summaryOf);
  const { items, omitted } = cut(all, options.all ? all.length : 20);
  return { data: { checkpoints: items, omitted }, warnings };
}

function toMarkdown(checkpoint: Checkpoint): string {
  const { sessionId, createdAt, reason, requestId, step, branch } = checkpoint;
  const part = (title: string, items: string[]): string[] =>
    items.some(Boolean)
      ? ["", `## ${title}`, "", ...items.filter(Boolean).map((item) => `- ${oneLine(item)}`)]
      : [];
  return [
    `# Checkpoint ${createdAt}`,
    "",
    `- session: ${sessionId}`,
    `- reason: ${reason}`,
    ...(requestId ? [`- request: ${requestId}, at ${step}`] : []),
    ...(branch ? [`- branch: ${branch}`] : []),
    ...part("Note", [checkpoint.note]),
    ...part("Current plan", checkpoint.currentPlan.split("\n")),
    ...part("Open questions", checkpoint.openQuestions),
    ...part("Recent decisions", checkpoint.recentDecisions),
    ...part("Todo", checkpoint.todoState),
    ...part("Recent artifacts", checkpoint.recentArtifactPaths),
    ...part("Active skills", checkpoint.skillsActive),
    ...part("Git status", checkpoint.gitStatus.split("\n")),
  ].join("\n");
}

/** A checkpoint as Markdown: the one named, else the session's newest. */
export function showCheckpoint(
  ctx: Context,
  { from, sessionId }: { from?: string; sessionId?: string },
): Report<{ path: string; sessionId: string; markdown: string }> {
  const warnings: string[] = [];
  const checkpoint = from
    ? namedCheckpoint(ctx.root, from).checkpoint
    : newestCheckpoint(ctx.root, requireSession(ctx, sessionId), warnings);
  if (!checkpoint) {
    throw new PeaksError("CHECKPOINT_NOT_FOUND", "This session has no checkpoint.", {
      warnings,
      nextActions: [action("peaks resume")],
    });
  }
  const { path, sessionId: id } = checkpoint;
  return { data: { path, sessionId: id, markdown: toMarkdown(checkpoint) }, warnings };
}
