import { wrap } from "@peaks/briefing";
import { type GroupList, groupBriefing, listWork, resumeGroup } from "@peaks/groups";
import { type Context, count } from "@peaks/runtime-fs";
import { findGroup, tally } from "@peaks/work";
import { type Reply, reply } from "../../shell/command.js";

function listLines({ groups, omitted, refreshed }: GroupList): (string | false)[] {
  if (groups.length === 0) return ['No work groups. Begin one with `peaks work create "<goal>"`.'];
  return [
    count(groups.length + omitted, "work group"),
    ...groups.map(({ group, summary, goal }) =>
      `  ${group}  ${tally(summary)}  ${wrap(goal, 40, 1)[0] ?? ""}`.trimEnd(),
    ),
    omitted > 0 && `  and ${omitted} more (--all lists them)`,
    refreshed > 0 && `Refreshed ${count(refreshed, "cache")}.`,
  ];
}

export async function resume(
  ctx: Context,
  args: { group?: string; list: boolean; route: boolean; all: boolean },
): Promise<Reply> {
  const wanted = args.list ? undefined : args.group;
  const place = wanted && findGroup(ctx.root, wanted);
  if (place) return reply(await resumeGroup(ctx, place, args), groupBriefing);
  const report = await listWork(ctx, args.all);
  if (wanted) report.warnings?.unshift(`There is no group ${wanted}.`);
  return reply(report, listLines);
}
