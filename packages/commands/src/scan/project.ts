import type { Context } from "@peaks/runtime-fs";
import type { ProjectOptions } from "@peaks/scan";
import { describeItems, scanProject } from "@peaks/scan";
import type { Reply } from "../command.js";
import { reply } from "../command.js";
import { archetypeLines, row } from "./archetype.js";

export async function project(ctx: Context, args: ProjectOptions): Promise<Reply> {
  return reply(await scanProject(ctx, args), (scan) => [
    ...archetypeLines(scan),
    row(scan.mixedBuild ? "mixed build" : "build", describeItems(scan.buildTools)),
    row("components", describeItems(scan.componentLibraries)),
    row("css", describeItems(scan.css)),
    row("state", describeItems(scan.state)),
    row("routing", describeItems(scan.routing)),
    row("data", describeItems(scan.dataFetching)),
    row("legacy", scan.legacy.map(({ signal, count }) => `${signal} (${count})`).join(", ")),
    ...scan.conflicts.map(({ path, message, advice }) =>
      row("conflict", `${path}: ${message} ${advice}`),
    ),
    Boolean(scan.omitted.conflicts) && row("", `and ${scan.omitted.conflicts} more`),
    scan.reused && `Kept ${scan.path}`,
    ...(scan.writtenFiles ?? []).map((path) => `Wrote ${path}`),
  ]);
}
