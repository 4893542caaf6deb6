import type { SearchOptions } from "@peaks/memory";
import { searchMemories } from "@peaks/memory";
import type { Context } from "@peaks/runtime-fs";
import { count } from "@peaks/text";
import type { Reply } from "../handler.js";
import { reply } from "../handler.js";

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
