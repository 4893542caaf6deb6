import type { Row } from "@peaks/text";
import { count, layoutBriefing, nameSome } from "@peaks/text";
import type { WdCounts } from "../group.js";
import type { Decomposition, Orchestration } from "./obstacles.js";
import type { GroupResume, GroupRoute, Listed } from "./resume.js";
import { currentOptions } from "./resume.js";
import type { StuckDispatch } from "./rules.js";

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

function wdLine({ id, title, status, featureSlug, blocker }: Listed): string {
  const short = blocker && [...title].length > 20 ? `${[...title].slice(0, 19).join("")}…` : title;
  return `${id} ${status}${featureSlug ? ` (${featureSlug})` : ""} ${short}${blocker ? `: ${blocker}` : ""}`;
}

function decomposeRows({ class: found, path, phase, at, wdCount }: Decomposition): Row[] {
  const facts = [phase && `phase ${phase}`, count(wdCount, "WD"), at].filter(Boolean).join(", ");
  return [["DECOMPOSE", [decomposeStates[found], facts, path]]];
}

function runRows(run: Orchestration): Row[] {
  const { state, inFlight = [], queued = [], completed = [], blocked = [] } = run;
  const counts = `${inFlight.length} in flight, ${queued.length} queued, ${blocked.length} blocked, ${completed.length} completed`;
  return [
    ["RUN", state === "corrupt" ? state : `${state}: ${counts}`],
    ["ASKS", blocked.map(({ id, question }) => `${id}: ${question}`)],
  ];
}

function markerLine(marker: StuckDispatch): string {
  const { id, dispatchedAt, reason, status, featurePresent, cycles } = marker;
  const work = featurePresent ? `work present, ${count(cycles, "cycle")}` : "no work present";
  return `${id} ${status}: ${reason}; ${work}; sent ${dispatchedAt ?? "at an unknown time"}`;
}

function routeRows({ reason, others = [], markers = [] }: GroupRoute): Row[] {
  return [
    ["STUCK", markers.map(markerLine)],
    ["NOW", reason],
    ["ALSO", others.length > 0 && nameSome(others)],
  ];
}

/** A group's resume as text for a person. */
export function groupBriefing(data: GroupResume): string[] {
  const { group, goal, summary, active, omitted, nextUp, decompose, orchestrator, route } = data;
  // Blank lines stand for the WDs already left out, so that the layout's "and 5 more" includes them.
  const activeLines = [...active.map(wdLine), ...Array<string>(omitted).fill("")];
  const rows: Row[] = [
    ["SUMMARY", summaryLines(summary)],
    ["ACTIVE", activeLines],
    ["NEXT UP", nextUp.map(wdLine)],
    ...(decompose ? decomposeRows(decompose) : []),
    ...(orchestrator ? runRows(orchestrator) : []),
    ...(route && !orchestrator ? routeRows(route) : []),
  ];
  const title = goal ? `${group}: ${goal}` : group;
  return [
    ...layoutBriefing({ title, rows, options: currentOptions(data) }, MAX_LINES),
    "  Or stop here. Nothing runs until you choose.",
  ];
}
