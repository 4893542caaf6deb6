import type { Context } from "@peaks/runtime-fs";
import type { ListOptions } from "@peaks/scan";
import { breakingNotes, scanLibraries } from "@peaks/scan";
import type { Reply } from "../command.js";
import { reply } from "../command.js";

export function libraries(ctx: Context, args: ListOptions): Reply {
  return reply(scanLibraries(ctx, args), ({ libraries, totalCount, omitted }) => [
    `${totalCount} ${totalCount === 1 ? "library" : "libraries"}`,
    ...libraries.map(
      ({ name, version, scope, ecosystem }) =>
        `  ${name.padEnd(34)} ${version.padEnd(12)} ${ecosystem} ${scope}`,
    ),
    omitted > 0 && `  and ${omitted} more`,
    ...breakingNotes(libraries),
  ]);
}
