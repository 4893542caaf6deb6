import {
  breakingNotes,
  describeItems,
  scanLibraries,
  scanProject,
  syncStandards,
} from "@peaks/scan";
import type { Handler } from "../handler.js";
import { handler, reply } from "../handler.js";
import { archetypeLines, row } from "./archetype.js";

export const project = handler(scanProject, (scan) => [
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

export const libraries = handler(scanLibraries, ({ libraries, totalCount, omitted }) => [
  `${totalCount} ${totalCount === 1 ? "library" : "libraries"}`,
  ...libraries.map(
    ({ name, version, scope, ecosystem }) =>
      `  ${name.padEnd(34)} ${version.padEnd(12)} ${ecosystem} ${scope}`,
  ),
  omitted > 0 && `  and ${omitted} more`,
  ...breakingNotes(libraries),
]);

function sync(verb: "init" | "update"): Handler<{ apply: boolean }> {
  return async (ctx, { apply }) => {
    const report = await syncStandards(ctx, { apply });
    const isPending = !apply && report.data.plannedWrites.length > 0;
    const nextActions = isPending ? [`peaks standards ${verb} --apply`] : [];
    return reply({ ...report, nextActions }, ({ plannedWrites, writtenFiles }) => {
      if (plannedWrites.length === 0) return ["The standards are up to date."];
      if (apply) return writtenFiles.map((path) => `Wrote ${path}`);
      return plannedWrites.flatMap(({ path, action, diff }) => [
        `Would ${action === "append" ? "add to" : action} ${path}`,
        ...diff.split("\n").map((line) => `  ${line}`),
      ]);
    });
  };
}

export const initStandards: Handler<{ apply: boolean }> = sync("init");
export const updateStandards: Handler<{ apply: boolean }> = sync("update");
