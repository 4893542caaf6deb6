import { type Context, PeaksError, type Report } from "@peaks/runtime-fs";
import { nameSome } from "@peaks/text";
import { type Delivery, deliveryCommands, type MergeWatch, watchMerges } from "../delivery.js";
import { stoppedWds } from "../features.js";
import { idsOf } from "../format/terms.js";
import { startable } from "../graph.js";
import { type Group, having, isFinished, summarize, type Wd } from "../group.js";
import { isCompleted, type Job, jobOf, jobsIn, type Running } from "../jobs/job.js";
import { requeueWd } from "../jobs/operations.js";
import { blockJob, changeRun, moveJob, type RunStatus, requireRun, statusOf } from "../jobs/run.js";
import { readJobs } from "../jobs/store.js";
import { requireGroup, workCommand } from "../place.js";
import { readGroup } from "../read.js";
import { type Call, type HandedOut, handOut, handOutEach } from "./assignment.js";
import { chooseMode, type Drive, driving, warnOfStopped } from "./drive.js";
import { startOne } from "./take.js";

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

/** Queues again what the user asked to have tried again. */
async function takeBack({ ctx, group }: Drive, options: RunOptions): Promise<void> {
  const roster = readJobs(group);
  for (const set of ["blocked", "in-flight"] as const) {
    if (!(set === "blocked" ? options.resume : options.requeue)) continue;
    for (const { id } of jobsIn(roster, set)) {
      const isDone = group.wds.some((wd) => wd.id === id && wd.status === "COMPLETE");
      if (!isDone) await requeueWd(ctx, { group: group.slug, id }, set);
    }
  }
}

/** Why a sub-agent has come back without its WD complete, if it has. */
function failureOf({ status, reason, result }: Job): string | undefined {
  if (status !== "done") return reason;
  return `ended without passing (${typeof result === "string" ? result : "no result"})`;
}

/** Moves what has finished or failed to its set, and queues what has become SPECIFIED. */
function takeResults(group: Group, roster: Running, since: string, resume = false): void {
  const blocked = jobsIn(roster, "blocked");
  for (const job of [...jobsIn(roster, "in-flight"), ...blocked]) {
    const [{ id }, from] = [job, job.slot?.set];
    const wd = group.wds.find((each) => each.id === id);
    const failure = wd ? failureOf(job) : "its file is gone";
    if (wd?.status === "COMPLETE") {
      moveJob(roster, id, from, { set: "completed", since, note: wd.title, outcome: wd.status });
    } else if (failure && from === "in-flight") {
      blockJob(roster, id, failure, since);
    }
  }
  const { run } = roster;
  if ((blocked.length > 0 || resume) && jobsIn(roster, "blocked").length === 0) run.paused = false;
  const wanted = idsOf(having(group.wds, "SPECIFIED")).filter((id) => !jobOf(roster, id).slot);
  // Those that are in the queue already keep their turn.
  const queue = [...new Set([...roster.queue.filter((id) => wanted.includes(id)), ...wanted])];
  if (run.last_tick_at !== undefined && queue.join() !== roster.queue.join()) run.epoch++;
  roster.queue = queue;
}

/** The queued WDs to start now, and whether they need worktrees because they will not be alone. */
function schedule(group: Group, roster: Running, merges: MergeWatch, stopped: readonly Wd[]) {
  const byId = new Map(group.wds.filter((wd) => !stopped.includes(wd)).map((wd) => [wd.id, wd]));
  const queued = roster.run.paused ? [] : roster.queue.flatMap((id) => byId.get(id) ?? []);
  const running = new Set(idsOf(jobsIn(roster, "in-flight")));
  const progress = { done: new Set<string>(), running, cap: roster.run.concurrency_cap };
  const pick = (where: "here" | "worktree"): Wd[] => {
    const nodes = queued.map((wd) => ({ ...wd, needs: idsOf(merges.awaitedBy(wd, where)) }));
    return startable(nodes, progress).flatMap(({ id }) => byId.get(id) ?? []);
  };
  const busy = having(group.wds, "IMPLEMENTING").filter(({ id }) => !isCompleted(roster, id));
  const worktree = running.size + busy.length > 0 || pick("here").length > 1;
  return { wds: pick(worktree ? "worktree" : "here"), worktree };
}

/** Records a WD as in flight before it is claimed, so that a crash leaves one that can be requeued. */
async function launch(drive: Drive, wd: Wd, worktree: boolean): Promise<Call> {
  const { ctx, group } = drive;
  await changeRun(ctx, group, (roster, since) =>
    moveJob(roster, wd.id, undefined, { set: "in-flight", since }),
  );
  try {
    return await handOut(drive, wd, await startOne(drive, wd, { worktree }), "start");
  } catch (error) {
    await changeRun(ctx, group, (roster) => moveJob(roster, wd.id, "in-flight"));
    throw error;
  }
}

function turnReport(group: Group, calls: HandedOut, awaited: (wd: Wd) => Delivery[]): Report<Turn> {
  const { slug, wds } = group;
  const status = statusOf(requireRun(readJobs(group)));
  const open = having(wds, "READY", "SPECIFIED").filter(({ id }) => !status.inFlight.includes(id));
  const needsPlanning = idsOf(having(open, "READY"));
  const waitingForMerge = idsOf(open.filter((wd) => awaited(wd).length > 0));
  const done = isFinished(summarize(wds));
  return {
    data: { ...calls, ...status, needsPlanning, waitingForMerge, done },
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
  return driving(ctx, place, async (drive) => {
    await chooseMode(drive, options.mode);
    await takeBack(drive, options);
    drive.group = await readGroup(place);
    const { group, features, warnings } = drive;
    const update = (roster: Running, at: string): void => {
      roster.run.concurrency_cap = options.concurrency ?? roster.run.concurrency_cap;
      takeResults(group, roster, at, options.resume);
    };
    const roster = await changeRun(ctx, place, update, { begin: true });
    const inFlight = idsOf(jobsIn(roster, "in-flight"));
    if (options.resume && inFlight.length > 0) {
      const again = workCommand("run", place.slug, "--requeue");
      warnings.push(
        `Still in flight: ${nameSome(inFlight)}. If their sub-agents are gone, \`${again}\` hands them out again.`,
      );
    }
    const merges = watchMerges(ctx, group, features);
    const stopped = stoppedWds(group.wds, features).filter(({ id }) => !isCompleted(roster, id));
    warnOfStopped(drive, stopped);
    const { wds, worktree } = schedule(group, roster, merges, stopped);
    const calls = await handOutEach(drive, wds, (wd) => launch(drive, wd, worktree));
    const awaited = (wd: Wd): Delivery[] => merges.awaitedBy(wd, worktree ? "worktree" : "here");
    return turnReport(group, calls, awaited);
  });
}
