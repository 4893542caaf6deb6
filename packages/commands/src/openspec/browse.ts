import type { OptInChoice } from "@peaks/openspec";
import { changeToRd, initOpenSpec, listChanges, optIn, showChange } from "@peaks/openspec";
import type { Context } from "@peaks/runtime-fs";
import { count } from "@peaks/text";
import type { Reply } from "../command.js";
import { handler, reply, usageError } from "../command.js";

export const list = handler(listChanges, ({ changes, omitted }) => {
  const width = Math.max(...changes.map(({ id }) => id.length));
  return [
    count(changes.length + omitted, "open change"),
    ...changes.map(
      ({ id, status, completedTasks, totalTasks }) =>
        `  ${id.padEnd(width)}  ${status.padEnd(11)}  ${completedTasks}/${totalTasks} tasks`,
    ),
    omitted > 0 && `  and ${omitted} more (--all)`,
  ];
});

export function show(ctx: Context, args: { changeId: string }): Reply {
  return reply(showChange(ctx, args.changeId), ({ id, proposal, deltas, ...tasks }) => [
    `${id}: ${tasks.completedTasks}/${tasks.totalTasks} tasks`,
    proposal ? proposal.why : "It has no proposal.md.",
    ...(proposal?.whatChanges ?? []).map((item) => `  - ${item}`),
    deltas.length > 0 && "Deltas",
    ...deltas.map(
      ({ operation, spec, requirement, to }) =>
        `  ${operation.padEnd(8)}  ${spec}: ${requirement}${to ? ` -> ${to}` : ""}`,
    ),
  ]);
}

export function toRd(ctx: Context, args: { changeId: string }): Reply {
  return reply(changeToRd(ctx, args.changeId), ({ acceptance, commitBoundaries }) => [
    "Acceptance",
    ...acceptance.map((item) => `  - ${item}`),
    ...commitBoundaries.flatMap(({ section, heading, todos, doneItems }) => [
      `${heading} (--section ${section})`,
      ...doneItems.map((task) => `  [x] ${task}`),
      ...todos.map((task) => `  [ ] ${task}`),
    ]),
  ]);
}

export const init = handler(initOpenSpec, ({ applied, files }) => {
  if (files.length === 0) return ["openspec/ is already set up."];
  return [applied ? "Wrote" : "Would write", ...files.map((path) => `  ${path}`)];
});

const choices: OptInChoice[] = ["enable", "skip", "never"];

export async function choose(ctx: Context, args: Record<OptInChoice, boolean>): Promise<Reply> {
  const [choice, other] = choices.filter((name) => args[name]);
  if (other) throw usageError("Give one of --enable, --skip and --never.", "openspec opt-in");
  return reply(await optIn(ctx, choice), ({ enabled, ask }) => {
    if (ask) return [choice ? "Skipped for this time." : "Should this project use OpenSpec?"];
    return [`This project ${enabled === false ? "does not use" : "uses"} OpenSpec.`];
  });
}
