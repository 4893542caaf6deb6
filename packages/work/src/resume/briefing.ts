import { clip, count, cut, layoutBriefing, nameSome, type Row } from "@peaks/text";
import { featureSlug } from "../format/terms.js";
import type { Group, Wd, WdCounts } from "../group.js";
import { describeBlocker, having, isUnderWay, summarize } from "../group.js";
import type { WorkOption } from "./menu.js";
import type { Decomposition, Orchestration } from "./obstacles.js";
import type { Offer, StuckDispatch } from "./rules.js";

function listedWd(slug: string, wd: Wd) {
  const { id, title, status, blockers } = wd;
  const blocker = blockers[0] && describeBlocker(blockers[0]);
  const feature = isUnderWay(wd) ? featureSlug(slug, id) : undefined;
  return { id, title, status, featureSlug: feature, blocker };
}

/** `owner` is the other clone that has it. */
type Listed = ReturnType<typeof listedWd> & { owner?: string };

export interface GroupRoute extends Omit<Offer, "choices" | "recommend" | "isIdle"> {
  /** `null` when all that is left is the orchestrator's. */
  rule: number | null;
  options: WorkOption[];
}

export interface GroupResume {
  group: string;
  goal: string;
  summary: WdCounts;
  active: Listed[];
  /** How many active WDs are not listed. */
  omitted: number;
  nextUp: Listed[];
  /** An unfinished decomposition comes before everything, so there is no route beside it. */
  decompose?: Decomposition;
  orchestrator?: Orchestration;
  route?: GroupRoute;
}

/** The part of a resume that every group has: its counts, what is active and what is next. */
export function display({ slug, goal }: Group, wds: readonly Wd[], limit: number): GroupResume {
  const listed = (some: Wd[]): Listed[] => some.map((wd) => listedWd(slug, wd));
  const { items, omitted } = cut([...wds.filter(isUnderWay), ...having(wds, "BLOCKED")], limit);
  const open = having(wds, "READY", "SPECIFIED");
  open.sort((a, b) => a.depsCount - b.depsCount || b.unblocks.length - a.unblocks.length);
  const nextUp = listed(open.slice(0, 3));
  return { group: slug, goal, summary: summarize(wds), active: listed(items), omitted, nextUp };
}

/** The options to put to the user: those of whatever stands first in the way. */
export function currentOptions({ decompose, orchestrator, route }: GroupResume): WorkOption[] {
  return (decompose ?? orchestrator ?? route)?.options ?? [];
}

/** This leaves room for the warnings within 30 lines. */
const MAX_LINES = 24;

const decomposeStates = {
  corrupt: "corrupt: the manifest lists WDs that have no file",
  orphan: "an orphan checkpoint: the work has moved on",
  "in-flight": "in flight",
};

function summaryLines(summary: WdCounts): string[] {
  const { total, complete, ready, blocked, specifying, specified, implementing } = summary;
  return [
    `${total} total: ${complete} complete, ${ready} ready, ${blocked} blocked,`,
    `${specifying} specifying, ${specified} specified, ${implementing} implementing`,
  ];
}

function wdLine({ id, title, status, featureSlug, blocker, owner }: Listed): string {
  const where = owner ? `with ${owner}` : featureSlug;
  const short = blocker ? clip(title, 20) : title;
  return `${id} ${status}${where ? ` (${where})` : ""} ${short}${blocker ? `: ${blocker}` : ""}`;
}

function decomposeLines({ class: found, path, phase, at, wdCount }: Decomposition): string[] {
  const facts = [phase && `phase ${phase}`, count(wdCount, "WD"), at].filter(Boolean).join(", ");
  return [decomposeStates[found], facts, path];
}

function runLine({ state, inFlight, queued, blocked, completed }: Orchestration): string {
  if (state === "corrupt") return state;
  return `${state}: ${inFlight?.length} in flight, ${queued?.length} queued, ${blocked?.length} blocked, ${completed?.length} completed`;
}

function markerLine(marker: StuckDispatch): string {
  const { id, dispatchedAt, reason, status, featurePresent, cycles } = marker;
  const work = featurePresent ? `work present, ${count(cycles, "cycle")}` : "no work present";
  return `${id} ${status}: ${reason}; ${work}; sent ${dispatchedAt ?? "at an unknown time"}`;
}

/** A group's resume as text for a person. */
export function groupBriefing(data: GroupResume): string[] {
  const { group, goal, summary, active, omitted, nextUp, decompose, orchestrator } = data;
  const route = orchestrator ? undefined : data.route;
  // Blank lines stand for the WDs already left out, so that the layout's "and 5 more" includes them.
  const activeLines = [...active.map(wdLine), ...Array<string>(omitted).fill("")];
  const rows: Row[] = [
    ["SUMMARY", summaryLines(summary)],
    ["ACTIVE", activeLines],
    ["NEXT UP", nextUp.map(wdLine)],
    ["DECOMPOSE", decompose && decomposeLines(decompose)],
    ["RUN", orchestrator && runLine(orchestrator)],
    ["ASKS", orchestrator?.blocked?.map(({ id, question }) => `${id}: ${question}`)],
    ["STUCK", route?.markers?.map(markerLine)],
    ["NOW", route?.reason],
    ["ALSO", nameSome(route?.others ?? [])],
  ];
  const title = goal ? `${group}: ${goal}` : group;
  return [
    ...layoutBriefing({ title, rows, options: currentOptions(data) }, MAX_LINES),
    "  Or stop here. Nothing runs until you choose.",
  ];
}
