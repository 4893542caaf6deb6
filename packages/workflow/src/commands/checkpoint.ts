import { posix, resolve } from "node:path";
import { currentStep } from "@peaks/gates";
import { commitDirty, readStatus, recordWorktrees } from "@peaks/git";
import { keepCopy, openRequests } from "@peaks/requests";
import { byPriority } from "@peaks/resume";
import type { Context, Report } from "@peaks/runtime-fs";
import { attempt, errorMessage, findWorkTree, PeaksError } from "@peaks/runtime-fs";
import type { Checkpoint, CheckpointInput, Session } from "@peaks/session";
import { parseReason, requireSession, saveCheckpoint, updateRecord } from "@peaks/session";
import { action, nameSome, redact } from "@peaks/text";
import { apply } from "../apply.js";
import { tellLinks, withAdditions } from "../links.js";
import { load } from "../load.js";

type Saved = Pick<Checkpoint, "path" | "sessionId" | "reason" | "createdAt" | "requestId" | "step">;

/** Checkpoints a session with its open request and step. A damaged request does not stop that. */
export async function checkpointSession(
  ctx: Context,
  session: Session,
  input: CheckpointInput,
  { pauses = false } = {},
): Promise<Report<Saved>> {
  const [open] = byPriority(openRequests(ctx.root, [session]), session);
  const faults: string[] = [];
  const subject =
    open &&
    (await load(ctx, open)
      .then((loaded) => apply(ctx, loaded, { to: "look" }))
      .catch((error) => void faults.push(errorMessage(error))));
  const position = {
    requestId: open?.id ?? null,
    step: subject ? currentStep(subject.request, subject.code) : null,
    status: subject?.tree?.status,
  };
  const { data, warnings = [] } = await saveCheckpoint(ctx, session, input, position);
  const { path, sessionId, reason, createdAt, requestId, step } = data;
  if (pauses)
    await updateRecord(ctx, session, () => ({
      pause: { checkpoint: posix.basename(path), at: createdAt },
    }));
  if (subject) await keepCopy(ctx.root, subject.request);
  return {
    data: { path, sessionId, reason, createdAt, requestId, step },
    warnings: [...faults, ...warnings],
  };
}

export function checkpoint(
  ctx: Context,
  options: CheckpointInput & { sessionId?: string },
): Promise<Report<Saved>> {
  parseReason(options.reason);
  return checkpointSession(ctx, requireSession(ctx, options.sessionId), options);
}

export interface Paused extends Partial<Saved> {
  paused: boolean;
  /** The checkouts whose changes `--commit` committed. */
  committed: string[];
}

/** Checkpoints the session and marks it paused. It commits only when told to. */
export async function pause(
  ctx: Context,
  options: { note?: string; commit?: boolean; clear?: boolean; sessionId?: string },
): Promise<Report<Paused>> {
  const session = requireSession(ctx, options.sessionId);
  if (options.clear) {
    await updateRecord(ctx, session, () => ({ pause: undefined }));
    return { data: { paused: false, sessionId: session.id, committed: [] } };
  }
  const dirty =
    options.commit && findWorkTree(ctx.root)
      ? recordWorktrees(ctx, readStatus(ctx)).filter(({ clean }) => !clean)
      : [];
  const message = `peaks pause: ${redact(options.note ?? "work in progress").replace(/\s+/g, " ")}`;
  const [committed, faults]: [string[], string[]] = [[], []];
  for (const { path, ownCommits } of dirty) {
    // Untracked files in a worktree with no work of its own are somebody's scratch.
    const trackedOnly =
      path !== "." && !ownCommits && openRequests(resolve(ctx.root, path)).length === 0;
    const result = attempt(() => commitDirty(ctx, path, message, { trackedOnly }));
    if (result instanceof PeaksError) faults.push(`${path} was not committed: ${result.message}`);
    else {
      if (result.commit) committed.push(path);
      if (result.left.length > 0)
        faults.push(
          `Not committed, as it may hold secrets: ${nameSome(result.left.map((file) => posix.join(path, file)))}.`,
        );
    }
  }
  const input = { reason: "user-pause", note: options.note };
  const { data, warnings = [] } = await checkpointSession(ctx, session, input, { pauses: true });
  const report = {
    data: { paused: true, ...data, committed },
    warnings: [...faults, ...warnings],
    nextActions: [action("peaks resume")],
  };
  return withAdditions(report, await tellLinks(ctx, (link) => link.paused?.(ctx, data.requestId)));
}
