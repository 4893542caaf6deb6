import type { Context, Report } from "@peaks/runtime-fs";
import { fileInfo } from "@peaks/runtime-fs";
import { cut } from "@peaks/text";
import { refreshCache } from "../cache.js";
import { readCheckpoint } from "../checkpoint.js";
import { watchMerges } from "../delivery.js";
import type { Feature } from "../features.js";
import { findFeatures, stoppedWds } from "../features.js";
import { featureSlug } from "../format/ids.js";
import type { Status } from "../format/lifecycle.js";
import type { Roster } from "../jobs/job.js";
import { jobOf, jobsWith } from "../jobs/job.js";
import { readJobs } from "../jobs/store.js";
import type { Place } from "../place.js";
import { findGroup } from "../place.js";
import type { Group } from "../read.js";
import { readGroup, someWarnings } from "../read.js";
import type { Summary, Wd } from "../readiness.js";
import { describeBlocker, summarize } from "../readiness.js";
import type { Decomposition } from "./decompose.js";
import { judgeCheckpoint } from "./decompose.js";
import type { GroupList } from "./list.js";
import { listWork } from "./list.js";
import type { WorkOption } from "./menu.js";
import type { Orchestration } from "./orchestrator.js";
import { judgeRun } from "./orchestrator.js";
import { route } from "./route.js";
import type { Route, Situation } from "./situation.js";

export interface Listed {
  id: string;
  title: string;
  status: Status;
  featureSlug?: string;
  /** The first of its blockers. */
  blocker?: string;
}

export interface GroupResume {
  group: string;
  goal: string;
  summary: Summary;
  active: Listed[];
  /** How many active WDs are not listed. */
  omitted: number;
  nextUp: Listed[];
  /** An unfinished decomposition comes before everything, so there is no route beside it. */
  decompose?: Decomposition;
  orchestrator?: Orchestration;
  route?: Route;
}

export interface ResumeOptions {
  /** Leave the orchestrator's options out. */
  route?: boolean;
  /** Cut no list. */
  all?: boolean;
}

const MAX_LISTED = 10;

/** A WD in flight shows as IMPLEMENTING whatever its file says, unless that is COMPLETE. */
function withRun(wds: readonly Wd[], roster: Roster): Wd[] {
  const isRunning = ({ id, status }: Wd): boolean =>
    jobOf(roster, id).slot?.set === "in-flight" && status !== "COMPLETE";
  return wds.map((wd) => (isRunning(wd) ? { ...wd, status: "IMPLEMENTING", blockers: [] } : wd));
}

function situationOf(ctx: Context, group: Group, roster: Roster): Situation {
  const features = findFeatures(group);
  const merges = watchMerges(ctx, group, features);
  const feature = ({ id }: Wd): Feature | undefined => features.get(id);
  return {
    group: group.slug,
    wds: group.wds,
    free: group.wds.filter(({ id }) => !jobOf(roster, id).slot),
    stuck: jobsWith(roster, "running", "failed"),
    stopped: stoppedWds(group.wds, features),
    feature,
    lastActivity: (wd) => feature(wd)?.lastActivity ?? fileInfo(group.root, wd.path)?.mtimeMs ?? 0,
    waitsForMerge: (wd) => merges.awaitedBy(wd, "here").length > 0,
  };
}

function display(
  group: string,
  wds: readonly Wd[],
  limit: number,
): Omit<GroupResume, "group" | "goal"> {
  const isUnderWay = ({ status }: Wd): boolean =>
    status === "SPECIFYING" || status === "IMPLEMENTING";
  const listed = (wd: Wd): Listed => ({
    id: wd.id,
    title: wd.title,
    status: wd.status,
    featureSlug: isUnderWay(wd) ? featureSlug(group, wd.id) : undefined,
    blocker: wd.blockers[0] && describeBlocker(wd.blockers[0]),
  });
  const blocked = wds.filter(({ status }) => status === "BLOCKED");
  const { items, omitted } = cut([...wds.filter(isUnderWay), ...blocked], limit);
  const nextUp = wds
    .filter(({ status }) => status === "READY" || status === "SPECIFIED")
    .sort((a, b) => a.depsCount - b.depsCount || b.unblocks.length - a.unblocks.length);
  return {
    summary: summarize(wds),
    active: items.map(listed),
    omitted,
    nextUp: nextUp.slice(0, 3).map(listed),
  };
}

/** The options to put to the user: those of whatever stands first in the way. */
export function currentOptions({ decompose, orchestrator, route }: GroupResume): WorkOption[] {
  return (decompose ?? orchestrator ?? route)?.options ?? [];
}

/** Where a group stands and what could be run next. It runs nothing, and writes only the cache. */
export async function resumeGroup(
  ctx: Context,
  place: Place,
  options: ResumeOptions = {},
): Promise<Report<GroupResume>> {
  const limit = options.all ? Number.POSITIVE_INFINITY : MAX_LISTED;
  const group = await readGroup(place);
  const checkpoint = await readCheckpoint(place);
  const roster = readJobs(place);
  const warnings = [...(roster.damage ? [roster.damage.message] : []), ...someWarnings(group)];
  const data: GroupResume = {
    group: group.slug,
    goal: group.goal,
    ...display(group.slug, withRun(group.wds, roster), limit),
  };
  if (checkpoint) {
    const judged = judgeCheckpoint(group, checkpoint, ctx.now());
    data.decompose = judged.decompose;
    warnings.push(...judged.warnings);
  } else {
    refreshCache(group, ctx.now());
    const situation = situationOf(ctx, group, roster);
    if (!options.route) data.orchestrator = judgeRun(place, roster, situation.stopped);
    const found = route(situation);
    data.route = {
      ...found,
      others: found.others?.slice(0, limit),
      markers: found.markers?.slice(0, limit),
    };
  }
  const recommended = currentOptions(data).find((option) => option.recommended);
  return { data, warnings, nextActions: recommended ? [recommended.command] : [] };
}

/** `resumeGroup` for a group that exists, and otherwise the list of groups. */
export async function resumeWork(
  ctx: Context,
  options: ResumeOptions & { group?: string; list?: boolean },
): Promise<Report<GroupResume | GroupList>> {
  const wanted = options.list ? undefined : options.group;
  const place = wanted && findGroup(ctx.root, wanted);
  if (place) return resumeGroup(ctx, place, options);
  const report = await listWork(ctx, options.all);
  if (wanted) report.warnings?.unshift(`There is no group ${wanted}.`);
  return report;
}
