import type { Context, Report } from "@peaks/runtime-fs";
import { PeaksError } from "@peaks/runtime-fs";
import { nameSome } from "@peaks/text";
import type { Delivery, MergeWatch } from "../delivery.js";
import { deliveryCommands, watchMerges } from "../delivery.js";
import type { Feature } from "../features.js";
import { stoppedWds } from "../features.js";
import { featureSlug } from "../format/ids.js";
import { timestamp } from "../format/lifecycle.js";
import { startable } from "../graph/schedule.js";
import type { Run } from "../orchestrator/files.js";
import { changeRun, requireRun } from "../orchestrator/files.js";
import { dispatch, requeue } from "../orchestrator/moves.js";
import type { RunStatus } from "../orchestrator/status.js";
import { statusOf } from "../orchestrator/status.js";
import { isFinished } from "../overview.js";
import { requireGroup } from "../place.js";
import type { Group } from "../read.js";
import { readGroup, workCommand } from "../read.js";
import type { Wd } from "../readiness.js";
import { summarize } from "../readiness.js";
import type { Call, HandedOut } from "./assignment.js";
import { chooseMode, handedOut, handOut } from "./assignment.js";
import { awaitsUser, takeEach } from "./choose.js";
import { readCaughtUp, takingTurns } from "./request.js";
import { takeBack, takeIn } from "./results.js";
import { startOne } from "./start.js";

export interface RunOptions {
  group: string;
  /** Queue what is blocked again, and lift the pause. */
  resume?: boolean;
  /** Queue what is in flight again, as its sub-agents are gone. */
  requeue?: boolean;
  concurrency?: number;
  mode?: string;
}

export interface Turn extends HandedOut, RunStatus {
  needsPlanning: string[];
  waitingForMerge: string[];
  /** Whether every WD is COMPLETE. */
  done: boolean;
}

/** The queued WDs to start now, and whether they need worktrees because they will not be alone. */
function schedule(
  group: Group,
  run: Run,
  merges: MergeWatch,
  stopped: readonly Wd[],
): { wds: Wd[]; worktree: boolean } {
  const byId = new Map(group.wds.filter((wd) => !stopped.includes(wd)).map((wd) => [wd.id, wd]));
  const queued = run.queue.flatMap((id) => byId.get(id) ?? []);
  const pick = (where: "here" | "worktree"): Wd[] => {
    const nodes = queued.map((wd) => ({
      wd,
      id: wd.id,
      needs: merges.awaitedBy(wd, where).map(({ id }) => id),
    }));
    const progress = {
      done: new Set<string>(),
      running: new Set(run.inFlight.keys()),
      cap: run.state.concurrency_cap,
    };
    return run.state.paused ? [] : startable(nodes, progress).map(({ wd }) => wd);
  };
  const isBusy =
    run.inFlight.size > 0 ||
    group.wds.some(({ id, status }) => status === "IMPLEMENTING" && !run.completed.has(id));
  const worktree = isBusy || pick("here").length > 1;
  return { wds: pick(worktree ? "worktree" : "here"), worktree };
}

/** Records a WD as in flight before it is claimed, so that a crash leaves one that can be requeued. */
async function launch(
  ctx: Context,
  group: Group,
  wd: Wd,
  feature: Feature | undefined,
  worktree: boolean,
): Promise<Call> {
  const entry = {
    dispatched_at: timestamp(ctx.now()),
    feature_slug: featureSlug(group.slug, wd.id),
  };
  await changeRun(ctx, group, (run) => dispatch(run, wd.id, entry));
  try {
    return await handOut(
      ctx,
      group,
      wd,
      await startOne(ctx, group, wd, feature, { worktree }),
      "start",
    );
  } catch (error) {
    await changeRun(ctx, group, (run) => requeue(run, "inFlight", wd.id));
    throw error;
  }
}

function turnReport(
  group: Group,
  calls: readonly Call[],
  awaited: (wd: Wd) => Delivery[],
): Report<Turn> {
  const { slug, wds } = group;
  const status = statusOf(group, requireRun(group));
  const open = wds.filter(
    (wd) =>
      (wd.status === "READY" || wd.status === "SPECIFIED") && !status.inFlight.includes(wd.id),
  );
  const needsPlanning = open.filter((wd) => wd.status === "READY").map(({ id }) => id);
  const waitingForMerge = open.filter((wd) => awaited(wd).length > 0).map(({ id }) => id);
  const done = isFinished(summarize(wds));
  return {
    data: { ...handedOut(calls), ...status, needsPlanning, waitingForMerge, done },
    nextActions: [
      ...deliveryCommands(open.flatMap(awaited)),
      ...(needsPlanning.length > 0 ? [workCommand("plan", slug, "all")] : []),
      workCommand(status.inFlight.length > 0 && !status.paused ? "run" : "resume", slug),
    ],
  };
}

/** One turn of the orchestrator. Call it again whenever a sub-agent returns. */
export async function runWork(ctx: Context, options: RunOptions): Promise<Report<Turn>> {
  const place = requireGroup(ctx.root, options.group);
  if (options.concurrency === 0) throw new PeaksError("USAGE", "--concurrency is at least 1.");
  return takingTurns(place, async () => {
    const warnings = await chooseMode(ctx, options.mode);
    const { group: before, features } = await readCaughtUp(ctx, place);
    await takeBack(ctx, before, options);
    const group = await readGroup(place);
    const update = (run: Run): void => {
      run.state.concurrency_cap = options.concurrency ?? run.state.concurrency_cap;
      takeIn(ctx, group, run, options.resume);
    };
    const run = await changeRun(ctx, place, update, { begin: true });
    if (options.resume && run.inFlight.size > 0) {
      const [ids, again] = [
        nameSome([...run.inFlight.keys()]),
        workCommand("run", place.slug, "--requeue"),
      ];
      warnings.push(
        `Still in flight: ${ids}. If their sub-agents are gone, \`${again}\` hands them out again.`,
      );
    }
    const merges = watchMerges(ctx, group, features);
    const stopped = stoppedWds(group.wds, features).filter(({ id }) => !run.completed.has(id));
    warnings.push(...stopped.map((wd) => awaitsUser(group, wd)));
    const { wds, worktree } = schedule(group, run, merges, stopped);
    const calls = await takeEach(wds, warnings, (wd) =>
      launch(ctx, group, wd, features.get(wd.id), worktree),
    );
    const awaited = (wd: Wd): Delivery[] => merges.awaitedBy(wd, worktree ? "worktree" : "here");
    return { ...turnReport(group, calls, awaited), warnings };
  });
}
