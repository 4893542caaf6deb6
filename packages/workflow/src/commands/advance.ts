import { actions, type Gate, isLandingMerge } from "@peaks/gates";
import { requireRequest } from "@peaks/requests";
import type { Context, Report } from "@peaks/runtime-fs";
import { afterClose, afterMove } from "../aftermath.js";
import { type Applied, apply } from "../apply.js";
import { type GateOptions, gateFlags, retryOf } from "../gate/flags.js";
import type { CheckSummary } from "../gate/try.js";
import { tryIntent } from "../gate/try.js";
import { withAdditions } from "../links.js";
import { load } from "../load.js";
import { type StepData, stepOf } from "../step.js";
import { wasCutShort } from "../views/documents.js";

/** Tries the current step's gate. If it passes, records that and says what comes next. */
export async function advance(ctx: Context, options: GateOptions): Promise<Report<StepData>> {
  const found = await load(ctx, requireRequest(ctx, options));
  const before = isLandingMerge(found.request.state, found.code.obstacle)
    ? await (await import("../gate/landing-merge.js")).finishLandingMerge(ctx, found)
    : found;
  const { id, state } = before.request;
  const flags = gateFlags(ctx, before.request, "advance", options);
  const retry = retryOf(actions.advance(id), flags, options.sessionId);
  // The caller of an advance that was killed never saw its result, so this one only finishes it.
  const after: Applied & { gate?: Gate; warnings?: string[]; checks?: CheckSummary[] } =
    wasCutShort(before.request) && !state.closed
      ? await apply(ctx, before, { to: "look" })
      : await tryIntent(ctx, before, { to: "advance", ...flags }, retry, options.wait);

  const step = await stepOf(ctx, after, options.sessionId, !after.request.state.closed);
  const report = {
    data: { requestId: id, step, checks: after.checks },
    warnings: after.warnings,
  };
  const hadEnded = state.closed && before.request.handoff;
  return withAdditions(
    report,
    await (hadEnded ? afterClose(ctx, after) : afterMove(ctx, after, after.gate, step.id)),
  );
}
