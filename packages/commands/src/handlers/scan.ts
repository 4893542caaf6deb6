import * as scan from "@peaks/scan";
import { action } from "@peaks/text";
import { type Handler, type HandlerOf, handler, reply } from "../handler.js";
import { archetypeLines, row } from "./archetype.js";

export const project: HandlerOf<typeof scan.scanProject> = handler(scan.scanProject, (found) => [
  ...archetypeLines(found),
  row(found.mixedBuild ? "mixed build" : "build", scan.describeItems(found.buildTools)),
  row("components", scan.describeItems(found.componentLibraries)),
  row("css", scan.describeItems(found.css)),
  row("state", scan.describeItems(found.state)),
  row("routing", scan.describeItems(found.routing)),
  row("data", scan.describeItems(found.dataFetching)),
  row("legacy", found.legacy.map(({ signal, count }) => `${signal} (${count})`).join(", ")),
  ...found.conflicts.map(({ path, message, advice }) =>
    row("conflict", `${path}: ${message} ${advice}`),
  ),
  Boolean(found.omitted.conflicts) && row("", `and ${found.omitted.conflicts} more`),
  found.projects.length > 0 && "Projects",
  ...scan.listLines(scan.projectItems(found.projects, Infinity), "  "),
  Boolean(found.omitted.projects) &&
    `  - ${found.omitted.projects} more are left out. --all lists them.`,
  found.reused && `Kept ${found.path}`,
  ...(found.writtenFiles ?? []).map((path) => `Wrote ${path}`),
]);

export const libraries: HandlerOf<typeof scan.scanLibraries> = handler(
  scan.scanLibraries,
  ({ libraries, totalCount, omitted }) => [
    `${totalCount} ${totalCount === 1 ? "library" : "libraries"}`,
    ...libraries.map(
      ({ name, version, scope, ecosystem }) =>
        `  ${name.padEnd(34)} ${version.padEnd(12)} ${ecosystem} ${scope}`,
    ),
    omitted > 0 && `  and ${omitted} more`,
    ...scan.breakingNotes(libraries),
  ],
);

export const existingSystem: HandlerOf<typeof scan.scanExistingSystem> = handler(
  scan.scanExistingSystem,
  (system) => {
    const lines = Object.entries(scan.systemSections(system)).flatMap(([title, items]) => {
      const list = scan.listLines(items, "  ");
      return list.length > 0 ? [title, ...list] : [];
    });
    return lines.length > 0 ? lines : ["No design tokens or conventions were found."];
  },
);

function sync(verb: "init" | "update"): Handler<{ apply: boolean }> {
  return async (ctx, { apply }) => {
    const report = await scan.syncStandards(ctx, { apply });
    const isPending = !apply && report.data.plannedWrites.length > 0;
    const nextActions = isPending ? [action(`peaks standards ${verb}`, "--apply")] : [];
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
