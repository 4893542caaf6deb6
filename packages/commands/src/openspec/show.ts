import { showChange } from "@peaks/openspec";
import type { Context } from "@peaks/runtime-fs";
import type { Reply } from "../command.js";
import { reply } from "../command.js";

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
