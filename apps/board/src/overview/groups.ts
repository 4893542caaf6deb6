import { join } from "node:path";
import { type Context, orAbsent, orWarn, relativePath } from "@peaks/runtime-fs";
import type { Action } from "@peaks/text";
import { sortBy } from "@peaks/text";
import type { Group, GroupOverview, WdStatus } from "@peaks/work";
import {
  awaitingLanding,
  claimHolders,
  featureSlug,
  isFinished,
  listGroups,
  listStuck,
  overviewOf,
  readAsLanded,
  runStatus,
  someWarnings,
  workCommand,
} from "@peaks/work";
import type { Need } from "./needs.js";

type Wd = Group["wds"][number];

/**
 * `STOPPED`: its agent was set aside for the user, or failed. `UNLANDED`: it passed, and its code is
 * not on the target. `CLAIMED`: another clone has it.
 */
export type WdState = WdStatus | "DAMAGED" | "STOPPED" | "UNLANDED" | "CLAIMED";

export interface WdView {
  id: string;
  title: string;
  state: WdState;
  /** Why it is damaged or stopped. */
  why?: string;
  needs: readonly string[];
  /** The WDs of its group that it still waits for, and whatever else it does, in words. */
  waitsFor: string[];
  otherBlockers: string[];
  /** Who has its claim on the team's remote. */
  holder?: { owner: string; until?: string };
  /** The id of the request that carries it out, once there is one. */
  requestId: string;
  path: string;
}

export interface GroupView extends GroupOverview {
  wds: WdView[];
}

const nouns: Record<string, string> = {
  wd: "",
  file: "",
  adr: "The decision ",
  kb: "The research note ",
};

function blockersOf({ blockers }: Wd): Pick<WdView, "waitsFor" | "otherBlockers"> {
  const isPlainWait = ({ type, cause }: Wd["blockers"][number]): boolean =>
    type === "wd" && (cause === "unfinished" || cause === "blocked");
  return {
    waitsFor: blockers.filter(isPlainWait).map(({ ref }) => ref),
    otherBlockers: blockers
      .filter((blocker) => !isPlainWait(blocker))
      .map(({ type, ref, reason }) => `${nouns[type] ?? `The ${type} `}${ref}: ${reason}`),
  };
}

/** The WDs that the orchestrator has set aside, and those whose agent reported a failure. */
function stoppedIn(ctx: Context, { slug, wds }: Group): Need[] {
  const need = (id: string, reason: string, label: string, command: Action): Need | [] => {
    const wd = wds.find((each) => each.id === id && each.status !== "COMPLETE");
    if (!wd) return [];
    const about = { title: `${slug} ${id}: ${wd.title}`, group: slug, wds: [id] };
    return { kind: "blocked", ...about, reasons: [reason], steps: [{ label, command }] };
  };
  const unblock = (id: string): Action => workCommand("orchestrator", "unblock", slug, id);
  const blocked = orAbsent(() => runStatus(ctx, slug))?.data.blocked ?? [];
  const stuck = orAbsent(() => listStuck(ctx, slug))?.data.stuck ?? [];
  return [
    ...blocked.flatMap(({ id, question }) =>
      need(id, question, "Once it is settled, queue it again", unblock(id)),
    ),
    ...stuck.flatMap(({ wd_id: id, failure_reason: reason }) =>
      reason && !blocked.some((each) => each.id === id)
        ? need(id, `Its agent failed: ${reason}`, "See the ways on", workCommand("resume", slug))
        : [],
    ),
  ];
}

function landingNeed({ slug }: Group, wds: readonly Wd[]): Need {
  return {
    kind: "landing",
    title: `Finished work in ${slug}`,
    reasons: wds.map(({ id, title }) => `${id}, "${title}", has passed and is not merged yet.`),
    steps: [{ label: "Commit, check and merge it", command: workCommand("land", slug) }],
    group: slug,
    wds: wds.map(({ id }) => id),
  };
}

function readGroupView(
  ctx: Context,
  group: Group,
  health: string[],
): { view: GroupView; needs: Need[] } {
  const passed = new Set(orWarn(health, () => awaitingLanding(ctx, group)));
  const unlanded = group.wds.filter(({ id }) => passed.has(id));
  const stopped = stoppedIn(ctx, group);
  const holders = orWarn(health, () => claimHolders(ctx, group));

  const stateOf = ({ id, status }: Wd): WdState => {
    if (passed.has(id)) return "UNLANDED";
    return status !== "COMPLETE" && holders?.get(id)?.isRival ? "CLAIMED" : status;
  };
  const wds = group.wds.map((wd): WdView => {
    const stop = stopped.find((need) => need.wds?.includes(wd.id));
    const why = wd.damage?.message ?? stop?.reasons[0];
    return {
      id: wd.id,
      title: wd.title,
      state: wd.damage ? "DAMAGED" : stop ? "STOPPED" : stateOf(wd),
      holder: holders?.get(wd.id),
      why,
      needs: wd.needs,
      ...(wd.damage ? { waitsFor: [], otherBlockers: [] } : blockersOf(wd)),
      requestId: featureSlug(group.slug, wd.id),
      path: relativePath(ctx.root, join(group.root, wd.path)),
    };
  });
  const needs = unlanded.length > 0 ? [...stopped, landingNeed(group, unlanded)] : stopped;
  return { view: { ...overviewOf(group), wds }, needs };
}

/** The project's work groups, the unfinished ones first, and what they need of the user. */
export async function readGroupViews(
  ctx: Context,
  health: string[],
): Promise<{ groups: GroupView[]; needs: Need[] }> {
  const groups = await Promise.all(listGroups(ctx.root).map((place) => readAsLanded(ctx, place)));
  const read = groups.map(({ group }) => {
    const faults = group.faults.map(({ message }) => `Group ${group.slug}: ${message}`);
    health.push(...someWarnings(group), ...faults);
    return readGroupView(ctx, group, health);
  });
  const views = read.map(({ view }) => view);
  const needs = read.flatMap((each) => each.needs);
  return { groups: sortBy(views, ({ summary }) => isFinished(summary)), needs };
}
