import { count, wrap } from "@peaks/text";
import { type GroupList, groupBriefing, resumeWork, tally } from "@peaks/work";
import { type HandlerOf, handler, type Lines } from "../handler.js";

function listLines({ groups, omitted, refreshed }: GroupList): Lines {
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

export const resume: HandlerOf<typeof resumeWork> = handler(resumeWork, (data) =>
  "groups" in data ? listLines(data) : groupBriefing(data),
);
