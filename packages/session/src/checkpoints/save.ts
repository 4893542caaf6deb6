import { posix } from "node:path";
import { type GitStatus, readStatus, recordWorktrees, type SavedWorktree } from "@peaks/git";
import {
  type Context,
  exists,
  FORMAT_VERSION,
  findWorkTree,
  PeaksError,
  type Report,
  remove,
  withLock,
  writeJson,
} from "@peaks/runtime-fs";
import { cut, redact } from "@peaks/text";
import { readRecord, type SessionRecord } from "../record.js";
import type { Session } from "../sessions.js";
import type { Checkpoint, CheckpointInput } from "./read.js";
import { checkpointFolder, checkpointPaths, checkpointsOf, newestCheckpoint } from "./read.js";

const KEPT = 10;
const reasons = ["periodic", "artifact-written", "context-fill", "user-pause", "user-close"];

/** What peaks adds to a checkpoint by itself: the open request and its step. */
export interface KnownFacts {
  requestId: string | null;
  step: string | null;
  /** The root's git status, if the caller has it. */
  status?: GitStatus;
}

function items(text: string | undefined): string[] | undefined {
  if (text === undefined) return undefined;
  const lines = redact(text).split(/\r?\n/);
  return lines.map((line) => line.trim().replace(/^[-*+](\s+|$)/, "")).filter(Boolean);
}

function shortStatus(status: GitStatus | undefined): string {
  const { items: shown, omitted } = cut(status?.entries ?? [], 50);
  const lines = shown.map(({ code, path }) => `${code} ${path}`).join("\n");
  return omitted > 0 ? `${lines}\nand ${omitted} more` : lines;
}

export function parseReason(reason = "periodic"): string {
  const known = reasons.find((each) => each === reason.toLowerCase());
  if (known) return known;
  const message = `"${reason}" is not a reason. Use one of ${reasons.join(", ")}.`;
  throw new PeaksError("INVALID_REASON", message);
}

/** A name that sorts after every other, even within one millisecond or after the clock went back. */
function nextName(newest: string | undefined, now: Date): string {
  const stamp = posix
    .basename(newest ?? "")
    .replace(/T(\d\d)-(\d\d)-(\d\d)-(\d{3})Z.*/, "T$1:$2:$3.$4Z");
  const time = Math.max(now.getTime(), (Date.parse(stamp) || 0) + 1);
  return `${new Date(time).toISOString().replace(/[:.]/g, "-")}.json`;
}

/** Worktrees that have gone stay on record until a resume has shown that to the user. */
function unreportedLosses(
  root: string,
  last: Checkpoint | undefined,
  { stall }: SessionRecord,
): SavedWorktree[] {
  const reported = (stall?.at ?? "") > (last?.createdAt ?? "");
  return reported ? [] : (last?.worktrees.filter(({ path }) => !exists(root, path)) ?? []);
}

/** Keeps the newest ten, the one that a pause names, and the last of each open request with a plan. */
function prune(root: string, session: Session, paused: string | undefined): void {
  const old = new Set(checkpointPaths(root, session).slice(KEPT));
  if (old.size === 0) return;
  const seen = new Set<string | null>();
  for (const { path, requestId, step, currentPlan } of checkpointsOf(root, session)) {
    const lastPlan =
      requestId !== null && !seen.has(requestId) && step !== "done" && currentPlan !== "";
    seen.add(requestId);
    if (old.has(path) && !lastPlan && posix.basename(path) !== paused) remove(root, path);
  }
}

/** Writes a checkpoint of a session. */
export async function saveCheckpoint(
  ctx: Context,
  session: Session,
  input: CheckpointInput,
  { requestId, step, ...known }: KnownFacts,
): Promise<Report<Checkpoint>> {
  const { root } = ctx;
  const reason = parseReason(input.reason);
  const status = known.status ?? (findWorkTree(root) ? readStatus(ctx) : undefined);
  const worktrees = status ? recordWorktrees(ctx, status) : [];
  const warnings: string[] = [];
  const data = await withLock(root, checkpointFolder(session), () => {
    const record = readRecord(root, session);
    const last = newestCheckpoint(root, session, warnings, (each) =>
      [requestId, null].includes(each.requestId),
    );
    const now = ctx.now();
    const stored = {
      sessionId: session.id,
      lastActivity: record.lastActivity ?? record.createdAt ?? now.toISOString(),
      currentPlan: redact(input.currentPlan ?? last?.currentPlan ?? ""),
      openQuestions: items(input.openQuestions) ?? last?.openQuestions ?? [],
      recentDecisions: items(input.recentDecisions) ?? last?.recentDecisions ?? [],
      recentArtifactPaths: items(input.recentArtifactPaths) ?? [],
      gitStatus: redact(input.gitStatus ?? shortStatus(status)),
      skillsActive: items(input.skillsActive) ?? [],
      todoState:
        items(input.todoState ?? input.editTodos?.(last?.todoState ?? []).join("\n")) ??
        last?.todoState ??
        [],
      reason,
      createdAt: now.toISOString(),
      // Closing the window after a pause must not hide the pause's note.
      note: redact(input.note ?? (record.pause && reason !== "user-pause" ? last?.note : "") ?? ""),
      requestId,
      step,
      branch: status?.branch ?? null,
      head: status?.head ?? null,
      worktrees: [...worktrees, ...unreportedLosses(root, last, record)],
    };
    const path = `${checkpointFolder(session)}/${nextName(checkpointPaths(root, session)[0], now)}`;
    writeJson(root, path, { version: FORMAT_VERSION, ...stored });
    prune(root, session, record.pause?.checkpoint);
    return { ...stored, path };
  });
  return { data, warnings };
}
