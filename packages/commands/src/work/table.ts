import type { Command } from "../command.js";
import { command } from "../command.js";
import { all, mode } from "../options.js";
import { group, id } from "./options.js";
import { recordCommands } from "./records-table.js";

const which = { ...id, describe: "A WD's id, `next` or `all`" } as const;

export const workCommands: Command[] = [
  command({
    name: "work create",
    summary: "Begin a work group: a goal to be split into work definitions (WDs)",
    example: 'peaks work create "Bill customers monthly" --slug billing',
    options: {
      goal: { type: "string", positional: true, required: true, describe: "What it is for" },
      slug: { type: "string", id: true, describe: "The group's name (default: from the goal)" },
    },
    load: async () => (await import("./author.js")).create,
  }),
  command({
    name: "work decompose",
    summary: "Write a group's WDs from a drafted list, all or none",
    example: "peaks work decompose billing --from wds.yaml",
    options: {
      group,
      from: { type: "string", describe: "The list, as YAML or JSON" },
      template: { type: "boolean", describe: "Print a list to start from" },
      discard: { type: "boolean", describe: "Delete the checkpoint of an unfinished one" },
    },
    load: async () => (await import("./author.js")).decomposeGroup,
  }),
  command({
    name: "work add",
    summary: "Add one WD to a group",
    example: 'peaks work add billing "Export invoices" --needs WD-01 --acceptance "One row each"',
    options: {
      group,
      title: { type: "string", positional: true, required: true, describe: "What it delivers" },
      needs: { type: "list", describe: "A WD that has to be COMPLETE first" },
      acceptance: { type: "list", describe: "An acceptance criterion" },
      summary: { type: "string", describe: "What changes, and why (default: the title)" },
      type: {
        type: "string",
        choices: ["feature", "bugfix", "refactor", "config", "docs", "chore"],
        describe: "The type of its request (default: feature)",
      },
    },
    load: async () => (await import("./author.js")).add,
  }),
  command({
    name: "work plan",
    summary: "Claim a READY WD and begin its request",
    example: "peaks work plan billing next",
    options: { group, which, mode },
    load: async () => (await import("./drive.js")).plan,
  }),
  command({
    name: "work start",
    summary: "Claim a SPECIFIED WD and begin its implementation",
    example: "peaks work start billing WD-01 --worktree",
    options: {
      group,
      which,
      worktree: { type: "boolean", describe: "Give it a worktree and a branch of its own" },
      mode,
    },
    load: async () => (await import("./drive.js")).start,
  }),
  command({
    name: "work run",
    summary: "Take in results, and hand out every WD that may start now",
    example: "peaks work run billing --concurrency 2",
    options: {
      group,
      resume: { type: "boolean", describe: "Queue what is blocked again, and lift the pause" },
      requeue: { type: "boolean", describe: "Hand out what is in flight again" },
      concurrency: { type: "count", describe: "How many may run at once (default: 3)" },
      mode,
    },
    load: async () => (await import("./drive.js")).run,
  }),
  command({
    name: "work unmerged",
    summary: "Print the commands that commit and merge finished WDs",
    example: "peaks work unmerged billing",
    options: { group },
    load: async () => (await import("./inspect.js")).unmerged,
  }),
  command({
    name: "work resume",
    summary: "Say where a group stands and what to run next, or list the groups",
    example: "peaks work resume billing",
    options: {
      group: { type: "string", positional: true, id: true, describe: group.describe },
      list: { type: "boolean", describe: "List the groups" },
      route: { type: "boolean", describe: "Go past the orchestrator's options" },
      all,
    },
    load: async () => (await import("./resume.js")).resume,
  }),
  command({
    name: "work status",
    summary: "Show every WD's computed status",
    example: "peaks work status billing",
    options: { group },
    load: async () => (await import("./inspect.js")).status,
  }),
  command({
    name: "work resolve",
    summary: "Show the status, and rewrite the cache and the manifest's table",
    example: "peaks work resolve billing",
    options: { group },
    load: async () => (await import("./inspect.js")).resolve,
  }),
  command({
    name: "work validate",
    summary: "Name each cycle, unknown reference and duplicate id",
    example: "peaks work validate billing",
    options: { group },
    load: async () => (await import("./inspect.js")).validate,
  }),
  command({
    name: "work graph",
    summary: "Draw a group's dependencies in Mermaid",
    example: "peaks work graph billing",
    options: { group },
    load: async () => (await import("./inspect.js")).graph,
  }),
  command({
    name: "work claim",
    summary: "Change a WD's stored status, if it is still the one expected",
    example: "peaks work claim billing WD-01 DRAFT SPECIFYING",
    options: {
      group,
      id,
      expected: { type: "string", positional: true, describe: 'Its stored status, or "" for none' },
      new: { type: "string", positional: true, describe: "The status to store" },
    },
    load: async () => (await import("./records.js")).claim,
  }),
  ...recordCommands,
];
