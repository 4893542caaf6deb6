import { listChanges } from "@peaks/openspec";
import type { Context } from "@peaks/runtime-fs";
import { count } from "@peaks/text";
import type { Reply } from "../command.js";
import { reply } from "../command.js";

export function list(ctx: Context, args: { all: boolean }): Reply {
  return reply(listChanges(ctx, args), ({ changes, omitted }) => {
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
}
