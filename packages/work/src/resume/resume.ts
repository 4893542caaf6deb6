import { type Context, fileInfo, type Report } from "@peaks/runtime-fs";
import { completedElsewhere } from "@peaks/sync";
import { action, cut, nameSome } from "@peaks/text";
import { requestsOf, stoppedWds, withKitFeatures } from "../feature-list.js";
import type { Feature, Features } from "../features.js";
import { type Group, type GroupOverview, overviews, someWarnings, type Wd } from "../group.js";
import { jobOf, type Roster, stuckJobs } from "../jobs/job.js";
import { readJobs } from "../jobs/store.js";
import type { Watch } from "../landing/watch.js";
import { findGroup, type Place, workCommand } from "../place.js";
import { readDecomposeRecord, readGroup, readGroups } from "../read.js";
import { refreshCache } from "../resolve.js";
import { rivalsFor } from "../rivals.js";
import { currentOptions, display, type GroupResume, type GroupRoute } from "./briefing.js";
import { choice, menu, showStatus } from "./menu.js";
import { judgeCheckpoint, judgeRun } from "./obstacles.js";
import { type Offer, rules, type Situation } from "./rules.js";
import { type Awaited, withAwaited } from "./teammates.js";

export interface GroupList {
  /** Unfinished ones first. */
  groups: GroupOverview[];
  omitted: number;
  /** How many stale caches were rewritten. */
  refreshed: number;
}

const MAX_GROUPS = 20;

/** Every group with its counts. */
export async function listWork(ctx: Context, all = false): Promise<Report<GroupList>> {
  const groups = await readGroups(ctx.root);
  const refreshed = groups.filter((group) => refreshCache(group, ctx.now())).length;
  const { items, omitted } = cut(overviews(groups), all ? groups.length : MAX_GROUPS);
  return {
    data: { groups: items, omitted, refreshed },
    warnings: groups.flatMap(someWarnings).slice(0, 3),
    nextActions: [items[0]?.command ?? workCommand("create", "--help")],
  };
}

export interface ResumeOptions {
  /** Leave the orchestrator's options out. */
  route?: boolean;
  /** Cut no list. */
  all?: boolean;
}

const MAX_LISTED = 10;

/** A WD that is in flight, or that another clone has, shows as under way whatever its file says, unless that is COMPLETE. */
function asTaken(group: Group, roster: Roster, rivalFor: ReturnType<typeof rivalsFor>): Wd[] {
  return group.wds.map((wd) => {
    const stage =
      jobOf(roster, wd.id).slot?.set === "in-flight" ? "IMPLEMENTING" : rivalFor(wd.id)?.stage;
    return stage && stage !== "DRAFT" && wd.status !== "COMPLETE"
      ? { ...wd, status: stage, blockers: [] }
      : wd;
  });
}

type Progress = { group: Group; features: Features; arrived: string[]; watch?: Watch };

/** A group and its work so far. The code for requests and git loads only if it could find some. */
async function readProgress(ctx: Context, place: Place): Promise<Progress> {
  const [stored, requests] = [await readGroup(place), requestsOf(place)];
  if (requests.length + stored.externalDeps.length === 0)
    return { group: stored, features: withKitFeatures(place), arrived: [] };
  const features = (await import("../features.js")).findFeatures(place, requests);
  const { readAsLanded, watchLanding } = await import("../landing/watch.js");
  const { group, arrived } = await readAsLanded(ctx, place, { stored, features });
  return { group, features, arrived, watch: watchLanding(ctx, group, features) };
}

function awaitedFromOthers(ctx: Context, { group, watch }: Progress): Awaited[] {
  const completed = completedElsewhere(ctx, group);
  return group.wds.flatMap((wd) => {
    const completer = wd.status === "COMPLETE" ? undefined : completed.get(wd.id);
    const owner = watch?.waiting(wd.id)?.request.state.closed?.by ?? completer;
    return owner ? { wd, owner, inTheWay: watch?.uncommitted(wd) ?? [] } : [];
  });
}

function situationOf(ctx: Context, progress: Progress, roster: Roster): Situation {
  const { group, features, watch } = progress;
  const [rivalFor, awaited] = [rivalsFor(ctx, group), awaitedFromOthers(ctx, progress)];
  const isTheirs = (id: string): boolean =>
    !!rivalFor(id) || awaited.some(({ wd }) => wd.id === id);
  const feature = ({ id }: Wd): Feature | undefined =>
    isTheirs(id) ? undefined : features.get(id);
  return {
    group: group.slug,
    wds: group.wds,
    free: group.wds.filter(({ id }) => !jobOf(roster, id).slot && !isTheirs(id)),
    stuck: stuckJobs(roster),
    stopped: stoppedWds(group.wds, features),
    feature,
    lastActivity: (wd) => feature(wd)?.lastActivity ?? fileInfo(group.root, wd.path)?.mtimeMs ?? 0,
    waitsForMerge: (wd) => watch?.awaitedBy(wd, "here")[0] !== undefined,
    toLand: (wd) => watch?.waiting(wd.id) !== undefined && !isTheirs(wd.id),
    awaited,
    rivalFor,
  };
}

/** What to offer when all that is left is with others. */
function leftToOthers({ group, wds, rivalFor, awaited }: Situation): Offer {
  const others = wds.flatMap(({ id }) => (rivalFor(id) ? `${rivalFor(id)?.owner} has ${id}` : []));
  if (others.length + awaited.length > 0) {
    const news = choice("sync", "See what has happened since", action("peaks sync"));
    const reason = others.length > 0 ? `${nameSome(others)}.` : "";
    return { reason, choices: [news, showStatus(group)], isIdle: true };
  }
  const show = choice("orchestrator", "Show the run", workCommand("orchestrator", "status", group));
  return { reason: "The orchestrator has all that is left.", choices: [show, showStatus(group)] };
}

/** What to offer next: the first rule that matches. */
function chooseRoute(situation: Situation, root: string, limit: number): GroupRoute {
  const routeOf = (rule: number | null, found: Offer): GroupRoute => {
    const offer = withAwaited(found, root, situation.awaited);
    const [others, markers] = [offer.others?.slice(0, limit), offer.markers?.slice(0, limit)];
    const options = menu(offer.choices, offer.recommend);
    return { rule, reason: offer.reason, options, others, markers };
  };
  for (const [rule, apply] of rules.entries()) {
    const offer = apply(situation);
    if (offer) return routeOf(rule, offer);
  }
  return routeOf(null, leftToOthers(situation));
}

/** Where a group stands and what could be run next. It runs nothing, and writes only the cache. */
export async function resumeGroup(
  ctx: Context,
  place: Place,
  options: ResumeOptions = {},
): Promise<Report<GroupResume>> {
  const limit = options.all ? Number.POSITIVE_INFINITY : MAX_LISTED;
  const progress = await readProgress(ctx, place);
  const { group, arrived } = progress;
  const checkpoint = await readDecomposeRecord(place);
  const roster = readJobs(place);
  const warnings = [...(roster.damage ? [roster.damage.message] : []), ...someWarnings(group)];
  const rivalFor = rivalsFor(ctx, group);
  const data = display(group, asTaken(group, roster, rivalFor), limit);
  for (const wd of data.active) wd.owner = rivalFor(wd.id)?.owner;
  if (checkpoint) {
    data.decompose = judgeCheckpoint(group, checkpoint, ctx.now());
    const unreadable = `${data.decompose.path} has no readable phase_a_complete_at, so it counts as recent.`;
    const { phase_a_complete_at: time = "", damage } = checkpoint;
    if (!Date.parse(time)) warnings.push(damage?.message ?? unreadable);
  } else {
    if (arrived.length === 0) refreshCache(group, ctx.now());
    const situation = situationOf(ctx, progress, roster);
    if (!options.route) data.orchestrator = judgeRun(roster, situation);
    data.route = chooseRoute(situation, group.root, limit);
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
