import type { Context, Report } from "@peaks/runtime-fs";
import { cut } from "@peaks/text";
import { refreshCache } from "../cache.js";
import type { GroupOverview } from "../overview.js";
import { isFinished, overviewOf, readGroups } from "../overview.js";
import { someWarnings, workCommand } from "../read.js";

export interface GroupList {
  /** Unfinished ones first. */
  groups: GroupOverview[];
  omitted: number;
  /** How many stale caches were rewritten. */
  refreshed: number;
}

const MAX_LISTED = 20;

/** Every group with its counts. */
export async function listWork(ctx: Context, all = false): Promise<Report<GroupList>> {
  const groups = await readGroups(ctx.root);
  const refreshed = groups.filter((group) => refreshCache(group, ctx.now())).length;
  const listed = groups
    .map(overviewOf)
    .sort((a, b) => Number(isFinished(a.summary)) - Number(isFinished(b.summary)));
  const { items, omitted } = cut(listed, all ? listed.length : MAX_LISTED);
  return {
    data: { groups: items, omitted, refreshed },
    warnings: groups.flatMap(someWarnings).slice(0, 3),
    nextActions: [listed[0]?.command ?? workCommand("create", "--help")],
  };
}
