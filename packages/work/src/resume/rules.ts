import { actions } from "@peaks/gates";
import { action, count, nameSome, sortBy } from "@peaks/text";
import type { Feature } from "../features.js";
import { dependencyKey } from "../format/definition.js";
import { featureSlug, idsOf, type WdStatus } from "../format/terms.js";
import { type Blocker, describeBlocker, having, type Wd } from "../group.js";
import type { Job } from "../jobs/job.js";
import { workCommand } from "../place.js";
import type { Choice } from "./menu.js";
import {
  choice,
  draftDefinitions,
  kit,
  land,
  MAX_OPTIONS,
  reopenFeature,
  showStatus,
} from "./menu.js";
import type { Awaited } from "./teammates.js";

/** Everything that routing goes by. */
export interface Situation {
  group: string;
  wds: readonly Wd[];
  /** The WDs that neither the orchestrator nor another clone has taken. */
  free: readonly Wd[];
  /** The jobs that failed or never reported. */
  stuck: readonly Job[];
  /** The WDs whose requests only the user can reopen. */
  stopped: readonly Wd[];
  feature(wd: Wd): Feature | undefined;
  /** When a WD's feature, or else its file, last changed. */
  lastActivity(wd: Wd): number;
  waitsForMerge(wd: Wd): boolean;
  /** Whether it has passed, and its code is not on the target. */
  toLand(wd: Wd): boolean;
  awaited: readonly Awaited[];
  /** The other clone that has a WD, by the last sync. */
  rivalFor(id: string): { owner: string } | undefined;
}

/** What a rule offers. The first choice is recommended, unless `recommend` is false. */
export interface Offer {
  /** Why, in a sentence. */
  reason: string;
  choices: Choice[];
  recommend?: boolean;
  /** No choice gets any work going. */
  isIdle?: boolean;
  /** What else matched, and has no choice. */
  others?: string[];
  markers?: StuckDispatch[];
}

type RouteRule = (situation: Situation) => Offer | undefined;

/** Carries on with a WD that is under way. If its request is not open, `plan` or `start` sees to that. */
function resumeFeature(group: string, wd: Wd, feature?: Feature): Choice {
  const slug = featureSlug(group, wd.id);
  const verb = wd.stage === "SPECIFYING" ? "plan" : "start";
  const label = `Carry on with ${wd.id}: ${wd.title}`;
  const goOn = feature?.request?.isCopy ? actions.accept(slug) : actions.next(slug);
  const command = feature?.open ? goOn : workCommand(verb, group, wd.id);
  return choice(`resume-${wd.id}`, label, command, kit("feature-resume", slug));
}

/** `work plan` or `work start`, for `next`, `all` or the id of a WD. */
function takeUp(verb: "plan" | "start", group: string, which: string, label: string): Choice {
  const kitCommand = `${kit(`work-${verb}`, group)} ${which}`;
  return choice(`${verb}-${which}`, label, workCommand(verb, group, which), kitCommand);
}

function evidenceOf({ id, reason, dispatchedAt }: Job, wd?: Wd, feature?: Feature) {
  return {
    id,
    dispatchedAt: dispatchedAt ?? null,
    reason: reason ?? "no result",
    status: wd?.status ?? "MISSING",
    featurePresent: feature !== undefined,
    cycles: feature?.cycles ?? 0,
  };
}

export type StuckDispatch = ReturnType<typeof evidenceOf>;

/** Rule 0: a sub-agent was sent off and failed, or never reported. */
const stuckDispatch: RouteRule = ({ group, wds, stuck, feature: featureOf }) => {
  if (stuck.length === 0) return undefined;
  const recoveries: Choice[] = [];
  const clears: Choice[] = [];
  const markers: StuckDispatch[] = [];
  for (const job of stuck) {
    const { id, reason } = job;
    const wd = wds.find((each) => each.id === id);
    const feature = wd && featureOf(wd);
    const isPartial = wd?.status === "IMPLEMENTING" && feature;
    if (isPartial) recoveries.push(resumeFeature(group, wd, feature));
    if (reason === "user-stopped" && wd?.status === "SPECIFIED" && !feature) {
      recoveries.push(takeUp("start", group, id, `Start ${id} again`));
    }
    const label = `Clear the marker of ${id}${isPartial ? ", keeping its partial work" : ""}`;
    clears.push(choice(`clear-${id}`, label, workCommand("dispatch", "clear", group, id)));
    markers.push(evidenceOf(job, wd, feature));
  }
  const investigate = choice("investigate", "Investigate", workCommand("dispatch", "stuck", group));
  return {
    reason: `${count(stuck.length, "dispatch marker")} stuck. Clear each once it is dealt with.`,
    choices: [...recoveries, ...clears].slice(0, MAX_OPTIONS - 1).concat(investigate),
    recommend: recoveries.length > 0,
    markers,
  };
};

function newestFirst({ lastActivity }: Situation, wds: readonly Wd[]): Wd[] {
  return sortBy(wds, (wd) => -lastActivity(wd));
}

const noDefinitions: RouteRule = ({ group, wds }) => {
  if (wds.length > 0) return undefined;
  const split = draftDefinitions(group, "Split the goal into work definitions");
  const add = choice("add", "Add them one at a time", workCommand("add", "--help"));
  return { reason: "The group has no work definitions yet.", choices: [split, add] };
};

function underWay(situation: Situation, among: readonly Wd[], status: WdStatus): Offer | undefined {
  const { group, feature, toLand } = situation;
  const wds = newestFirst(situation, having(among, status).filter(feature));
  if (wds.length === 0) return undefined;
  const [passed, open] = [wds.filter(toLand), wds.filter((wd) => !toLand(wd))];
  const choices = [
    ...(passed.length > 0 ? [land(group)] : []),
    ...open.map((wd) => resumeFeature(group, wd, feature(wd))),
  ].slice(0, 3);
  const landing = passed.length > 0 ? ` ${nameSome(idsOf(passed))} passed, and can land.` : "";
  return {
    reason: `${count(wds.length, "WD")} ${status}.${landing}`,
    choices: [...choices, showStatus(group)],
    others: idsOf(wds.slice(1)),
  };
}

const begunElsewhere: RouteRule = ({ group, free }) => {
  const [wd, ...others] = having(free, "SPECIFYING", "IMPLEMENTING");
  if (!wd) return undefined;
  const before = wd.stage === "SPECIFYING" ? "DRAFT" : "SPECIFIED";
  const claim = workCommand("claim", group, wd.id, wd.stage, before);
  const replan = choice("replan", `Nobody has it: set ${wd.id} back to ${before}`, claim);
  return {
    reason: `${wd.id} is ${wd.status} with no request here. It was likely begun elsewhere.`,
    choices: [showStatus(group, `Look for a pull request or branch for ${wd.id}`), replan],
    others: idsOf(others),
  };
};

const someSpecified: RouteRule = ({ group, free, stopped, waitsForMerge }) => {
  const specified = having(free, "SPECIFIED");
  const [first] = specified;
  if (!first) return undefined;
  const retries = stopped.filter((wd) => free.includes(wd)).map((wd) => reopenFeature(group, wd));
  const offer = (remark: string, ...choices: Choice[]): Offer => ({
    reason: `${count(specified.length, "WD")} SPECIFIED${remark}.`,
    choices: [...choices, ...retries],
  });
  const able = specified.filter((wd) => !stopped.includes(wd));
  if (able.length === 0) {
    const log = action("peaks log", "--rid", featureSlug(group, first.id));
    const why = choice("log", `See what stopped ${first.id}`, log);
    const plan = having(free, "READY")[0] ? [takeUp("plan", group, "next", "Plan another")] : [];
    return offer(", stopped by a block or the repair cap", ...plan, why);
  }
  if (able.every(waitsForMerge)) {
    return offer(", waiting for a merge", land(group), showStatus(group));
  }
  return offer(
    "",
    takeUp("start", group, "next", "Start the next one"),
    takeUp("start", group, "all", "Start them all, one by one"),
    choice("run", "Run them side by side", workCommand("run", group), kit("work-run", group)),
  );
};

const someReady: RouteRule = ({ group, free }) => {
  const ready = having(free, "READY");
  if (ready.length === 0) return undefined;
  const next = takeUp("plan", group, "next", "Plan the next one");
  const all = takeUp("plan", group, "all", "Plan them all");
  return { reason: `${count(ready.length, "WD")} READY.`, choices: [next, all] };
};

/** What would meet a WD's blocker. */
function remedy(group: string, blocker: Blocker, wd: Wd): Choice {
  const { type, ref, file, state, reason } = blocker;
  const [id, status] = [dependencyKey(blocker), workCommand("status", group)];
  if (type === "group" && blocker.cause === "unfinished") {
    return choice(id, `Finish group ${ref} first`, workCommand("resume", ref));
  }
  if (!file) return choice(id, `${ref}: ${reason}`, status);
  const write = (key: string): string => `Write ${file}${state ? ` with ${key} ${state}` : ""}`;
  if (type === "kb") return choice(id, `Write ${file}`, status, kit("research", ref));
  if (type === "adr") return choice(id, write("status"), status, kit("architect", ref));
  const label = `${write("state")}, and register it`;
  return choice(id, label, status, kit("spec-author", ref, wd.title));
}

const MAX_BLOCKERS = 3;

/** Rule 7: everything left is BLOCKED. A blocker that is itself a BLOCKED WD comes last. */
const allBlocked: RouteRule = ({ group, free }) => {
  const open = free.filter(({ status }) => status !== "COMPLETE");
  if (open.length === 0) return undefined;
  const distinct = new Map<string, { blocker: Blocker; wd: Wd }>();
  for (const wd of open) {
    for (const blocker of wd.blockers) {
      const key = blocker.cause === "cycle" ? blocker.reason : `${blocker.type}:${blocker.ref}`;
      if (!distinct.has(key)) distinct.set(key, { blocker, wd });
    }
  }
  const ranked = sortBy([...distinct.values()], ({ blocker }) => blocker.cause === "blocked");
  const choices = ranked
    .slice(0, MAX_BLOCKERS)
    .map(({ blocker, wd }) => remedy(group, blocker, wd));
  return {
    reason: "Everything that is left is blocked.",
    isIdle: true,
    choices: choices.length > 1 ? choices : [...choices, showStatus(group)],
    others: ranked.slice(MAX_BLOCKERS).map(({ blocker }) => describeBlocker(blocker)),
  };
};

const allComplete: RouteRule = (situation) => {
  const { group, wds } = situation;
  if (wds.some(({ status }) => status !== "COMPLETE")) return undefined;
  const [last] = newestFirst(situation, wds.toReversed());
  const slug = featureSlug(group, last?.id ?? "");
  const hasLog = last && situation.feature(last)?.request;
  const log = hasLog ? action("peaks log", "--rid", slug) : workCommand("status", group);
  const label = `Look back on ${last?.id}, the last to finish`;
  const retro = choice("retro", label, log, kit("feature-retro", slug));
  const help = workCommand("create", "--help");
  const create = choice("create", "Begin another group", help, kit("work", "<goal>"));
  const uncommitted = "Every WD has passed, and not all of it is committed.";
  if (wds.some(situation.toLand)) return { reason: uncommitted, choices: [land(group), retro] };
  return { reason: "Every WD is COMPLETE.", choices: [retro, create] };
};

/** A rule's number is its place here. */
export const rules: readonly RouteRule[] = [
  stuckDispatch,
  noDefinitions,
  (situation) => underWay(situation, situation.wds, "SPECIFYING"),
  (situation) => underWay(situation, situation.free, "IMPLEMENTING"),
  begunElsewhere,
  someSpecified,
  someReady,
  allBlocked,
  allComplete,
];
