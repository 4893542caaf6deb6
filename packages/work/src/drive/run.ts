import { type Context, PeaksError, type Report } from "@peaks/runtime-fs";
import { distinctActions, nameSome } from "@peaks/text";
import { stoppedWds } from "../feature-list.js";
import { idsOf } from "../format/terms.js";
import { having, isFinished, summarize, type Wd } from "../group.js";
import { isCompleted, type Job, jobOf, jobsIn, type Running } from "../jobs/job.js";
import { requeueWd } from "../jobs/operations.js";
import { blockJob, changeRun, moveJob, type RunStatus, requireRun, statusOf } from "../jobs/run.js";
import { readJobs } from "../jobs/store.js";
import type { Passed } from "../landing/passed.js";
import { isChecked } from "../landing/target.js";
import { landCommands, type Watch, waitsOnlyForLanding, watchLanding } from "../landing/watch.js";
import { requireGroup, workCommand } from "../place.js";
import { readGroup } from "../read.js";
import type { TeamOptions } from "../team.js";
import { type Call, type HandedOut, handOut, handOutEach } from "./assignment.js";
import { chooseMode, type Drive, driving, warnOfStopped } from "./drive.js";
import { type HeldBack, schedule } from "./schedule.js";
import { startOne } from "./start.js";

export interface RunOptions extends Pick<TeamOptions, "alone"> {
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
  /** The WDs that have passed and are not on the target, and those that wait for them. */
  toLand: string[];
  waitingForMerge: string[];
  heldBack: HeldBack[];
  /** Whether every WD is COMPLETE and on the target, and the checks show no new failure on that as it is. */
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

const hasPassed = ({ status, result }: Job): boolean => status === "done" && result === "passed";

/** Why a sub-agent has come back without its WD complete, if it has. */
function failureOf({ status, reason, result }: Job): string | undefined {
  if (status !== "done") return reason;
  return `ended without passing (${typeof result === "string" ? result : "no result"})`;
}

/** Moves what has finished or failed to its set, and queues what has become SPECIFIED. */
function takeResults(
  { group, features }: Drive,
  roster: Running,
  since: string,
  resume = false,
): void {
  const blocked = jobsIn(roster, "blocked");
  const landing = [...roster.jobs.values()].filter((job) => !job.slot && hasPassed(job));
  for (const job of [...jobsIn(roster, "in-flight"), ...blocked, ...landing]) {
    const [{ id }, from] = [job, job.slot?.set];
    const wd = group.wds.find((each) => each.id === id);
    const failure = wd ? failureOf(job) : "its file is gone";
    if (wd?.status === "COMPLETE") {
      moveJob(roster, id, from, { set: "completed", since, note: wd.title, outcome: wd.status });
    } else if (wd && hasPassed(job)) {
      // While it waits to land, it takes up no place in the run.
      if (from) moveJob(roster, id, from);
    } else if (failure && from === "in-flight") {
      blockJob(roster, id, failure, since);
    }
  }
  const { run } = roster;
  if ((blocked.length > 0 || resume) && jobsIn(roster, "blocked").length === 0) run.paused = false;
  const isDue = ({ id, status }: Wd): boolean =>
    status === "SPECIFIED" || (status === "IMPLEMENTING" && !!features.get(id)?.isReturned);
  const wanted = idsOf(group.wds.filter(isDue)).filter((id) => !jobOf(roster, id).slot);
  // Those that are in the queue already keep their turn.
  const queue = [...new Set([...roster.queue.filter((id) => wanted.includes(id)), ...wanted])];
  if (run.last_tick_at !== undefined && queue.join() !== roster.queue.join()) run.epoch++;
  roster.queue = queue;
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

function turnReport(
  { ctx, group, features }: Drive,
  watch: Watch,
  calls: HandedOut & Pick<Turn, "heldBack">,
  worktree: boolean,
): Report<Turn> {
  const { slug, wds } = group;
  const status = statusOf(requireRun(readJobs(group)));
  const awaited = (wd: Wd): Passed[] => watch.awaitedBy(wd, worktree ? "worktree" : "here");
  const open = having(wds, "READY", "SPECIFIED").filter(({ id }) => !status.inFlight.includes(id));
  const held = wds.filter(
    (wd) => waitsOnlyForLanding(wd, watch) || (open.includes(wd) && awaited(wd).length > 0),
  );
  const needsPlanning = idsOf(having(open, "READY"));
  const toLand = idsOf(watch.allWaiting());
  const isComplete = isFinished(summarize(wds)) && !wds.some(({ id }) => features.get(id)?.open);
  const commit = isComplete && watch.target()?.commit;
  const done =
    isComplete &&
    toLand.length === 0 &&
    (!commit || isChecked({ ...ctx, root: group.root }, group, commit));
  const lands = toLand.length > 0 || (isComplete && !done) ? [workCommand("land", slug)] : [];
  return {
    data: { ...calls, ...status, needsPlanning, toLand, waitingForMerge: idsOf(held), done },
    nextActions: distinctActions([
      ...lands,
      ...landCommands(held.flatMap(awaited)),
      ...(needsPlanning.length > 0 ? [workCommand("plan", slug, "all")] : []),
      workCommand(status.inFlight.length > 0 && !status.paused ? "run" : "resume", slug),
    ]),
  };
}

/** One turn of the orchestrator. Call it again whenever a sub-agent returns. */
export async function runWork(ctx: Context, options: RunOptions): Promise<Report<Turn>> {
  const place = requireGroup(ctx.root, options.group);
  if (options.concurrency === 0) throw new PeaksError("USAGE", "--concurrency is at least 1.");
  const team = { alone: options.alone, retry: workCommand("run", place.slug) };
  return driving(ctx, place, team, async (drive) => {
    await chooseMode(drive, options.mode);
    await takeBack(drive, options);
    drive.group = await readGroup(place);
    const { group, features, warnings } = drive;
    const update = (roster: Running, at: string): void => {
      roster.run.concurrency_cap = options.concurrency ?? roster.run.concurrency_cap;
      takeResults(drive, roster, at, options.resume);
    };
    const roster = await changeRun(ctx, place, update, { begin: true });
    const inFlight = idsOf(jobsIn(roster, "in-flight"));
    if (options.resume && inFlight.length > 0) {
      const again = workCommand("run", place.slug, "--requeue");
      warnings.push(
        `Still in flight: ${nameSome(inFlight)}. If their sub-agents are gone, \`${again}\` hands them out again.`,
      );
    }
    const watch = watchLanding(ctx, group, features);
    const stopped = stoppedWds(group.wds, features).filter(({ id }) => !isCompleted(roster, id));
    warnOfStopped(drive, stopped);
    const { wds, worktree, heldBack } = schedule(drive, roster, watch, stopped);
    const calls = await handOutEach(drive, wds, (wd) => launch(drive, wd, worktree));
    return turnReport(drive, watch, { ...calls, heldBack }, worktree);
  });
}
