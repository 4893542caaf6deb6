import { listGroups } from "./place.js";
import type { Group } from "./read.js";
import { readGroup, workCommand } from "./read.js";
import type { Summary } from "./readiness.js";
import { summarize } from "./readiness.js";

/** A group in one line's worth. */
export interface GroupOverview {
  group: string;
  goal: string;
  summary: Summary;
  command: string;
}

export function overviewOf({ slug, goal, wds }: Group): GroupOverview {
  return { group: slug, goal, summary: summarize(wds), command: workCommand("resume", slug) };
}

/** Every group that a checkout can see. Writes nothing. */
export function readGroups(root: string): Promise<Group[]> {
  return Promise.all(listGroups(root).map(readGroup));
}

export function isFinished({ total, complete }: Summary): boolean {
  return total > 0 && complete === total;
}

/** `1R / 2B / 0S / 1I / 3C of 7`, where S is specifying. */
export function tally({
  ready,
  blocked,
  specifying,
  implementing,
  complete,
  total,
}: Summary): string {
  return `${ready}R / ${blocked}B / ${specifying}S / ${implementing}I / ${complete}C of ${total}`;
}

/** `1 ready, 2 blocked, …`, with every count. */
export function describeSummary(summary: Summary): string {
  return Object.entries(summary)
    .map(([name, amount]) => `${amount} ${name}`)
    .join(", ");
}
