import type { Moves, Proof } from "@peaks/gates";
import { hasReached } from "@peaks/gates";
import { evidencePath, handoffSpec, isLight } from "@peaks/gates/documents";
import { findHandoff, keepTree } from "@peaks/requests";
import type { Context } from "@peaks/runtime-fs";
import { editText, mainCheckout } from "@peaks/runtime-fs";
import { currentMode, newestCheckpoint } from "@peaks/session";
import { appendLines } from "@peaks/text";
import { handoffText } from "./change-control/handoff.js";
import { recordBoundary, recordImpact } from "./change-control/records.js";
import { recordRetention } from "./change-control/retention.js";
import { addToTimeline } from "./change-control/timeline.js";
import { askLinks } from "./links.js";
import type { Loaded } from "./load.js";
import { onBench, reread } from "./load.js";
import { applyMoves } from "./moves.js";

type Closed = NonNullable<Proof["closed"]>;

/**
 * Fixes a request's outcome and runs change control. The handoff comes last: until it exists the
 * request is open, and `advance` finishes what a crash cut short. The caller holds the lock.
 */
export async function close(
  ctx: Context,
  loaded: Loaded,
  outcome: Closed["outcome"],
  moves: Moves = {},
  note?: string,
): Promise<void> {
  const { root } = ctx;
  const { proof, type } = loaded.request;
  const { bench } = loaded;
  const closed = proof.closed ?? {
    outcome,
    at: ctx.now().toISOString(),
    tree: keepTree(proof, bench.tree.snapshot()),
  };
  proof.closed = closed;
  // A crash may have come between fixing the outcome and recording QA's part in it.
  const qaBehind = !isLight(type) && !hasReached(loaded.request, "qa", "verdict-issued");
  const ending: Moves = {
    ...moves,
    ...(qaBehind && { qa: "verdict-issued" }),
    rd: closed.outcome === "blocked" ? "blocked" : "handed-off",
    sc: "handed-off",
  };
  applyMoves(ctx, loaded.request, ending, note);

  const { request, code } = onBench(reread(ctx, loaded.request), bench);
  const changes = code.changes() ?? [];
  const impact = recordImpact(root, request, changes);
  const boundary = recordBoundary(root, request, changes, bench.base?.commit ?? null);
  await recordRetention(root, request);
  // Lines added in several worktrees would conflict when their branches are merged.
  await addToTimeline(proof.work ? mainCheckout(root) : root, request, closed);
  if (findHandoff(root, request)) return;

  const appendix = (await askLinks(ctx, (link) => link.handoff?.(ctx, { request, code }))).flat();
  const last = newestCheckpoint(
    root,
    request.session,
    [],
    ({ requestId }) => requestId === request.id,
  );
  const mode = currentMode(ctx) ?? proof.work?.mode ?? "assisted";
  const facts = {
    request,
    outcome: closed.outcome,
    mode,
    changes,
    impact,
    boundary,
    appendix,
    openQuestions: last?.openQuestions ?? [],
  };
  // A handoff that someone began and left unfinished is kept above the generated one.
  editText(root, `${request.dir}/${evidencePath(handoffSpec, request.id)}`, (begun) =>
    begun?.trim()
      ? appendLines(begun, ["", ...handoffText(facts).split("\n")])
      : handoffText(facts),
  );
}
