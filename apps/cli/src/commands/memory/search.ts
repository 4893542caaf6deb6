import { type SearchOptions, searchMemories } from "@peaks/memory";
import { type Context, count } from "@peaks/runtime-fs";
import { type Reply, reply } from "../../shell/command.js";

export function search(ctx: Context, args: SearchOptions & { query: string }): Reply {
  return reply(searchMemories(ctx, args.query, args), ({ total, results, omitted }) => [
    `${count(total, "note")} found`,
    ...results.flatMap(({ name, kind, title, snippet }) => [
      `${title} (${kind}, ${name})`,
      snippet !== "" && `  ${snippet}`,
    ]),
    omitted > 0 && `and ${omitted} more; a larger --budget shows them`,
  ]);
}
