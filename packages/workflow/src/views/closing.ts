import { evidencePath, handoffSpec } from "@peaks/gates/documents";
import { rollbackPoint, type Subject } from "@peaks/requests";
import { type Context, editText, mainCheckout } from "@peaks/runtime-fs";
import { currentMode, newestCheckpoint } from "@peaks/session";
import { appendLines } from "@peaks/text";
import { handoffText } from "../change-control/handoff.js";
import { recordBoundary, recordImpact } from "../change-control/records.js";
import { recordRetention } from "../change-control/retention.js";
import { addToTimeline } from "../change-control/timeline.js";
import { askLinks } from "../links.js";

/**
 * Runs change control for a closed request, and gives the path of its handoff. That comes last: until
 * it exists, `advance` does this again. The caller holds the request's lock.
 */
export async function writeClosing(ctx: Context, subject: Subject): Promise<string | undefined> {
  const { root } = ctx;
  const { request, code } = subject;
  const { id, dir, session, state } = request;
  const { closed, work } = state;
  if (!closed) return undefined;
  const changes = code.changes ?? [];
  const impact = recordImpact(root, request, changes);
  const boundary = recordBoundary(root, request, changes, rollbackPoint(subject));
  await recordRetention(root, request);
  // Lines added in several worktrees would conflict when their branches are merged.
  await addToTimeline(work ? mainCheckout(root) : root, request, closed);
  if (request.handoff) return request.handoff;

  const text = handoffText({
    request,
    changes,
    impact,
    boundary,
    outcome: closed.outcome,
    mode: currentMode(ctx) ?? work?.mode ?? "assisted",
    appendix: (await askLinks(ctx, (link) => link.handoff?.(ctx, subject))).flat(),
    openQuestions:
      newestCheckpoint(root, session, [], ({ requestId }) => requestId === id)?.openQuestions ?? [],
  });
  const path = `${dir}/${evidencePath(handoffSpec, id)}`;
  // A handoff that someone began and left unfinished is kept above the generated one.
  editText(root, path, (begun) =>
    begun?.trim() ? appendLines(begun, ["", ...text.split("\n")]) : text,
  );
  return path;
}
