import type { Context, Report } from "@peaks/runtime-fs";
import { exists, PeaksError, remove } from "@peaks/runtime-fs";
import { nameSome, redact } from "@peaks/text";
import { moveWd } from "../claim.js";
import { featureSlug, parseWdId } from "../format/ids.js";
import { timestamp } from "../format/lifecycle.js";
import { answerMarker } from "../markers.js";
import type { Place } from "../place.js";
import { requireGroup, withGroupLock } from "../place.js";
import { readGroup, workCommand } from "../read.js";
import type { Entry, Run } from "./files.js";
import { changeRun, runFolder } from "./files.js";
import { block, complete, requeue } from "./moves.js";
import type { RunStatus } from "./status.js";
import { statusOf } from "./status.js";

export interface WdTarget {
  group: string;
  id: string;
}

async function operate(
  ctx: Context,
  group: string,
  change: (run: Run, place: Place) => void,
): Promise<Report<RunStatus>> {
  const place = requireGroup(ctx.root, group);
  const run = await changeRun(ctx, place, (each) => change(each, place)).catch((error: unknown) => {
    if (error instanceof PeaksError && error.code === "WRONG_SET") {
      error.nextActions.push(workCommand("orchestrator", "status", group));
    }
    throw error;
  });
  const next =
    run.state.paused && run.blocked.size === 0 ? ["run", group, "--resume"] : ["run", group];
  const nextActions = [run.blocked.size > 0 ? workCommand("resume", group) : workCommand(...next)];
  return { data: statusOf(place, run), nextActions };
}

export function blockedEntry(ctx: Context, place: Place, id: string, reason: string): Entry {
  const slug = featureSlug(place.slug, id);
  const escalation = `.feature/${slug}/escalation.json`;
  return {
    reason: redact(reason),
    blocked_at: timestamp(ctx.now()),
    escalation_path: exists(place.root, escalation) ? escalation : null,
    feature_slug: slug,
  };
}

/** Sets a WD in flight aside for the user, and pauses the run. */
export function blockWd(
  ctx: Context,
  target: WdTarget,
  reason = "blocked by hand",
): Promise<Report<RunStatus>> {
  const id = parseWdId(target.id);
  return operate(ctx, target.group, (run, place) =>
    block(run, id, blockedEntry(ctx, place, id, reason)),
  );
}

/** Takes back the claim and the marker of a WD that has no sub-agent any more. Its work is kept. */
async function release(ctx: Context, group: string, id: string, result: string): Promise<void> {
  const place = requireGroup(ctx.root, group);
  if ((await readGroup(place)).wds.some((wd) => wd.id === id && wd.stage === "IMPLEMENTING")) {
    await moveWd(ctx, place, id, ({ stage }) =>
      stage === "IMPLEMENTING" ? "SPECIFIED" : undefined,
    );
  }
  await answerMarker(ctx, place, id, { result });
}

/** Puts a WD that is blocked, or one that is in flight, at the tail of the queue. */
export async function requeueWd(
  ctx: Context,
  target: WdTarget,
  from: "blocked" | "inFlight",
): Promise<Report<RunStatus>> {
  const id = parseWdId(target.id);
  const report = await operate(ctx, target.group, (run) => requeue(run, from, id));
  await release(ctx, target.group, id, "requeued");
  return report;
}

/** Gives up on a blocked WD for this run. It is not COMPLETE, so its dependents keep waiting. */
export async function skipWd(
  ctx: Context,
  target: WdTarget,
  reason?: string,
): Promise<Report<RunStatus>> {
  const id = parseWdId(target.id);
  const report = await operate(ctx, target.group, (run) =>
    complete(run, "blocked", id, {
      status: "ERROR",
      summary_line: `skipped: ${redact(reason ?? run.blocked.get(id)?.reason ?? "by hand")}`,
      finished_at: timestamp(ctx.now()),
    }),
  );
  await release(ctx, target.group, id, "skipped");
  return report;
}

/** Lifts the pause, once nothing is blocked. */
export function unpauseRun(ctx: Context, group: string): Promise<Report<RunStatus>> {
  return operate(ctx, group, ({ state, blocked }) => {
    const ids = [...blocked.keys()];
    if (ids.length > 0) {
      throw new PeaksError("STILL_BLOCKED", `Unblock or skip ${nameSome(ids)} first.`, {
        data: { blocked: ids },
        nextActions: ids.slice(0, 5).map((id) => workCommand("orchestrator", "unblock", group, id)),
      });
    }
    state.paused = false;
  });
}

/** Deletes the run's records. WDs, requests and worktrees stay as they are. */
export function clearRun(ctx: Context, group: string): Promise<Report<{ cleared: boolean }>> {
  const place = requireGroup(ctx.root, group);
  return withGroupLock(place, () => {
    const cleared = exists(place.root, runFolder(place));
    remove(place.root, runFolder(place));
    return { data: { cleared }, nextActions: [workCommand("resume", group)] };
  });
}
