import { type SearchOptions, searchMemories } from "@peaks/memory";
import { count } from "@peaks/text";
import { type CliContext, type Reply, reply } from "../handler.js";

export function search(ctx: CliContext, args: SearchOptions & { query: string }): Reply {
  return reply(searchMemories(ctx, args.query, args), ({ total, results, omitted }) => [
    `${count(total, "note")} found`,
    ...results.flatMap(({ name, kind, title, snippet }) => [
      `${title} (${kind}, ${name})`,
      snippet !== "" && `  ${snippet}`,
    ]),
    omitted > 0 && `and ${omitted} more; a larger --budget shows them`,
  ]);
}
