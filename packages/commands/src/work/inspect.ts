import type { Context, Report } from "@peaks/runtime-fs";
import type { Readiness } from "@peaks/work";
import {
  describeSummary,
  drawGroup,
  groupStatus,
  listUnmerged,
  resolveGroup,
  validateGroup,
} from "@peaks/work";
import type { Handler } from "../command.js";
import { reply } from "../command.js";

/** The handler of a command whose one argument is a group. */
function forGroup<Data extends object>(
  run: (ctx: Context, group: string) => Promise<Report<Data>>,
  text: (data: Data, group: string) => string[],
): Handler<{ group: string }> {
  return async (ctx, { group }) => reply(await run(ctx, group), (data) => text(data, group));
}

function statusLines({ group, summary, wds }: Readiness): string[] {
  return [
    `${group}: ${describeSummary(summary)}`,
    ...wds.flatMap(({ id, status, title, blockers }) => [
      `  ${id.padEnd(6)} ${status.padEnd(12)} ${title}`,
      ...blockers.map((blocker) => `${" ".repeat(22)}${blocker}`),
    ]),
  ];
}

export const status = forGroup(groupStatus, statusLines);
export const resolve = forGroup(resolveGroup, statusLines);
export const graph = forGroup(drawGroup, ({ mermaid }) => mermaid.split("\n"));

export const validate = forGroup(validateGroup, ({ valid, problems }, group) =>
  valid ? [`${group} is valid.`] : problems.map(({ message }) => `  ${message}`),
);

export const unmerged = forGroup(listUnmerged, (data) => {
  const ids = data.unmerged.map(({ id }) => id).join(", ");
  return [ids ? `To commit or merge: ${ids}` : "All finished work is merged."];
});
