import { changeToRd } from "@peaks/openspec";
import type { Context } from "@peaks/runtime-fs";
import type { Reply } from "../command.js";
import { reply } from "../command.js";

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
