import { PeaksError } from "@peaks/runtime-fs";
import type { Memo } from "@peaks/runtime-fs/cache";
import type { Charter } from "./files.js";
import { knownHeaders, readCharter, readDefinitions } from "./files.js";
import { parseWdId } from "./format/terms.js";
import type { Fault } from "./graph.js";
import type { Blocker } from "./outside.js";
import { checkOutside } from "./outside.js";
import type { Place } from "./place.js";
import { listGroups, placeOf, workCommand } from "./place.js";
import type { Wd, WdCounts } from "./readiness.js";
import { computeReadiness, isWaiting, summarize } from "./readiness.js";

/** A group as its files stand. */
export interface Group extends Place, Charter {
  wds: Wd[];
  faults: Fault[];
  externalBlockers: Blocker[];
  warnings: string[];
  /** The parsed frontmatter of its files, which is saved whenever `_readiness.json` is. */
  headers: Memo<unknown>;
}

const MAX_WARNINGS = 3;

/** Reads a group and computes its readiness. It reads every file, and writes none. */
export async function readGroup(place: Place): Promise<Group> {
  const headers = knownHeaders(place);
  const charter = await readCharter(place, headers);
  const { definitions, warnings } = await readDefinitions(place, headers);
  const deps = definitions.filter(isWaiting).flatMap(({ deps }) => deps);
  const files = deps.filter(({ type }) => type !== "wd");
  const outside = await checkOutside(place, charter, files);
  if (charter.damage) warnings.unshift(charter.damage.message);
  return {
    ...placeOf(place.root, place.slug),
    ...charter,
    ...computeReadiness(definitions, outside),
    externalBlockers: outside.groups,
    warnings,
    headers,
  };
}

/** A group's first few warnings, for output that has to stay short. */
export function someWarnings({ slug, warnings }: Group): string[] {
  if (warnings.length <= MAX_WARNINGS) return warnings;
  const rest = `\`${workCommand("validate", slug)}\` lists ${warnings.length - 2} more.`;
  return [...warnings.slice(0, 2), rest];
}

/** The one sound WD with this id. */
export function requireWd({ slug, wds }: Group, typed: string): Wd {
  const id = parseWdId(typed);
  const [wd, twin] = wds.filter((each) => each.id === id);
  if (!wd) {
    throw new PeaksError("WD_NOT_FOUND", `Group ${slug} has no ${id}.`, {
      nextActions: [workCommand("status", slug)],
    });
  }
  if (twin) {
    throw new PeaksError("INVALID_GROUP", `${wd.path} and ${twin.path} both have the id ${id}.`, {
      nextActions: [workCommand("validate", slug)],
    });
  }
  if (wd.damage) throw wd.damage;
  return wd;
}

/** What a list of groups says about each. */
export interface GroupOverview {
  group: string;
  goal: string;
  summary: WdCounts;
  command: string;
}

export function overviewOf({ slug, goal, wds }: Group): GroupOverview {
  return { group: slug, goal, summary: summarize(wds), command: workCommand("resume", slug) };
}

/** Every group that a checkout can see. Writes nothing. */
export function readGroups(root: string): Promise<Group[]> {
  return Promise.all(listGroups(root).map(readGroup));
}

export function isFinished({ total, complete }: WdCounts): boolean {
  return total > 0 && complete === total;
}

/** `1R / 2B / 0S / 1I / 3C of 7`, where S is specifying. */
export function tally(counts: WdCounts): string {
  const { ready, blocked, specifying, implementing, complete, total } = counts;
  return `${ready}R / ${blocked}B / ${specifying}S / ${implementing}I / ${complete}C of ${total}`;
}

/** `1 ready, 2 blocked, …`, with every count. */
export function describeSummary(summary: WdCounts): string {
  return Object.entries(summary)
    .map(([name, amount]) => `${amount} ${name}`)
    .join(", ");
}

/** The overview of each group, the unfinished ones first. */
export function overviews(groups: readonly Group[]): GroupOverview[] {
  const rank = ({ summary }: GroupOverview): number => Number(isFinished(summary));
  return groups.map(overviewOf).sort((a, b) => rank(a) - rank(b));
}
