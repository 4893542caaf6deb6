import { startable } from "@peaks/graph";
import { type Context, nameSome, PeaksError, type Report } from "@peaks/runtime-fs";
import {
  block,
  blockedEntry,
  changeRun,
  complete,
  deliveryCommands,
  dispatch,
  enqueue,
  featureSlug,
  type Group,
  isFinished,
  type MergeWatch,
  type Place,
  type Run,
  type RunStatus,
  readGroup,
  readMarker,
  readRun,
  requeueWd,
  requireGroup,
  statusOf,
  summarize,
  timestamp,
  type Wd,
  watchMerges,
  workCommand,
} from "@peaks/work";
import { chooseMode, type HandedOut, handedOut, handOut } from "./assignment.js";
import { takeEach } from "./choose.js";
import { readCaughtUp, takingTurns } from "./request.js";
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

/** Puts back what the user asked to have tried again. */
async function takeBack(
  ctx: Context,
  group: Group,
  { resume, requeue }: RunOptions,
): Promise<void> {
  const run = readRun(group);
  const again = [
    ...(resume ? (["blocked"] as const) : []),
    ...(requeue ? (["inFlight"] as const) : []),
  ];
  for (const set of again) {
    for (const id of run?.[set].keys() ?? []) {
      const isDone = group.wds.some((wd) => wd.id === id && wd.status === "COMPLETE");
      if (!isDone) await requeueWd(ctx, { group: group.slug, id }, set);
    }
  }
}

/** Why a sub-agent has come back without its WD complete, if it has. */
function failureOf(place: Place, id: string): string | undefined {
  const marker = readMarker(place, id);
  const result = typeof marker?.result === "string" ? marker.result : "no result";
  return marker?.failure_reason ?? (marker?.ack ? `ended without passing (${result})` : undefined);
}

/** Takes in what has finished or failed, and queues what has become SPECIFIED. */
function takeIn(ctx: Context, group: Group, run: Run, resume = false): void {
  const wasBlocked = run.blocked.size > 0;
  const finished_at = timestamp(ctx.now());
  for (const { id, title, status } of group.wds) {
    const set = (["inFlight", "blocked"] as const).find((name) => run[name].has(id));
    if (set && status === "COMPLETE")
      complete(run, set, id, { status, summary_line: title, finished_at });
  }
  for (const id of [...run.inFlight.keys()]) {
    const exists = group.wds.some((wd) => wd.id === id);
    const failure = exists ? failureOf(group, id) : "its file is gone";
    if (failure) block(run, id, blockedEntry(ctx, group, id, failure));
  }
  if ((wasBlocked || resume) && run.blocked.size === 0) run.state.paused = false;
  enqueue(
    run,
    group.wds.filter(({ status }) => status === "SPECIFIED").map(({ id }) => id),
  );
}

/** The queued WDs to start now, and whether they need worktrees because they will not be alone. */
function schedule(group: Group, run: Run, merges: MergeWatch): { wds: Wd[]; worktree: boolean } {
  const byId = new Map(group.wds.map((wd) => [wd.id, wd]));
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

/** One turn of the orchestrator. Call it again whenever a sub-agent returns. */
export async function runWork(ctx: Context, options: RunOptions): Promise<Report<Turn>> {
  const place = requireGroup(ctx.root, options.group);
  const { slug } = place;
  if (options.concurrency === 0) throw new PeaksError("USAGE", "--concurrency is at least 1.");
  return takingTurns(place, async () => {
    const warnings = await chooseMode(ctx, options.mode);
    const { group: before, features } = await readCaughtUp(ctx, place);
    await takeBack(ctx, before, options);
    const group = await readGroup(place);
    const advance = (run: Run): void => {
      run.state.concurrency_cap = options.concurrency ?? run.state.concurrency_cap;
      takeIn(ctx, group, run, options.resume);
    };
    let run = await changeRun(ctx, place, advance, { begin: true });
    const merges = watchMerges(ctx, group, features);
    const { wds, worktree } = schedule(group, run, merges);
    const calls = await takeEach(wds, warnings, async (wd) => {
      const at = await startOne(ctx, group, wd, features.get(wd.id), { worktree });
      const call = await handOut(ctx, group, wd, at, "start");
      const entry = { dispatched_at: timestamp(ctx.now()), feature_slug: featureSlug(slug, wd.id) };
      run = await changeRun(ctx, place, (current) => dispatch(current, wd.id, entry));
      return call;
    });

    const earlier = [...run.inFlight.keys()].filter((id) => !wds.some((wd) => wd.id === id));
    if (options.resume && earlier.length > 0) {
      const requeue = workCommand("run", slug, "--requeue");
      warnings.push(
        `Still in flight: ${nameSome(earlier)}. If their sub-agents are gone, \`${requeue}\` hands them out again.`,
      );
    }
    const open = group.wds.filter(
      (wd) => /^(READY|SPECIFIED)$/.test(wd.status) && !wds.includes(wd),
    );
    const waits = open
      .map((wd) => ({ wd, awaited: merges.awaitedBy(wd, worktree ? "worktree" : "here") }))
      .filter(({ awaited }) => awaited.length > 0);
    const needsPlanning = open.filter(({ status }) => status === "READY").map(({ id }) => id);
    const done = isFinished(summarize(group.wds));
    return {
      data: {
        ...handedOut(calls),
        ...statusOf(place, run),
        needsPlanning,
        waitingForMerge: waits.map(({ wd }) => wd.id),
        done,
      },
      warnings,
      nextActions: [
        ...deliveryCommands(waits.flatMap(({ awaited }) => awaited)),
        ...(needsPlanning.length > 0 ? [workCommand("plan", slug, "all")] : []),
        run.inFlight.size > 0 && !run.state.paused
          ? workCommand("run", slug)
          : workCommand("resume", slug),
      ],
    };
  });
}
