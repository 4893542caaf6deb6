import { command } from "../command.js";
import { all, argument, mode } from "../options.js";

const group = { ...argument, id: true, describe: "The group's slug" } as const;
const id = { ...argument, describe: "The work definition, such as WD-01" } as const;
const withReason = {
  group,
  id,
  text: { type: "string", positional: true, describe: "The same as --reason" },
  reason: { type: "string", describe: "Why" },
} as const;

const which = { ...id, describe: "A WD's id, `next` or `all`" } as const;

export const workCommands = [
  command({
    name: "work create",
    summary: "Begin a work group: a goal to be split into work definitions (WDs)",
    example: 'peaks work create "Bill customers monthly" --slug billing',
    options: {
      goal: { ...argument, describe: "What it is for" },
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
      title: { ...argument, describe: "What it delivers" },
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
  command({
    name: "work dispatch stuck",
    summary: "List the dispatches that failed or never reported",
    example: "peaks work dispatch stuck billing",
    options: { group },
    load: async () => (await import("./records.js")).stuck,
  }),
  command({
    name: "work dispatch ack",
    summary: "Record a dispatch's result",
    example: 'peaks work dispatch ack billing WD-01 --result "done"',
    options: {
      group,
      id,
      text: { type: "string", positional: true, describe: "The same as --result" },
      result: { type: "string", describe: "What came back" },
    },
    load: async () => (await import("./records.js")).ack,
  }),
  command({
    name: "work dispatch fail",
    summary: "Record that a dispatch failed",
    example: "peaks work dispatch fail billing WD-01 --reason user-stopped",
    options: withReason,
    load: async () => (await import("./records.js")).fail,
  }),
  command({
    name: "work dispatch clear",
    summary: "Delete a dispatch marker",
    example: "peaks work dispatch clear billing WD-01",
    options: { group, id },
    load: async () => (await import("./records.js")).clearDispatch,
  }),
  command({
    name: "work orchestrator status",
    summary: "Show what is queued, in flight, blocked and completed",
    example: "peaks work orchestrator status billing",
    options: { group },
    load: async () => (await import("./records.js")).status,
  }),
  command({
    name: "work orchestrator hung",
    summary: "List the WDs in flight that have gone idle",
    example: "peaks work orchestrator hung billing --threshold-seconds 600",
    options: {
      group,
      thresholdSeconds: { type: "count", describe: "How long is too long (default: 1800)" },
    },
    load: async () => (await import("./records.js")).hung,
  }),
  command({
    name: "work orchestrator block",
    summary: "Set a WD in flight aside for the user, and pause the run",
    example: 'peaks work orchestrator block billing WD-01 --reason "Which currency?"',
    options: withReason,
    load: async () => (await import("./records.js")).block,
  }),
  command({
    name: "work orchestrator unblock",
    summary: "Queue a blocked WD again",
    example: "peaks work orchestrator unblock billing WD-01",
    options: { group, id },
    load: async () => (await import("./records.js")).unblock,
  }),
  command({
    name: "work orchestrator requeue",
    summary: "Queue a WD again whose sub-agent is gone",
    example: "peaks work orchestrator requeue billing WD-01",
    options: { group, id },
    load: async () => (await import("./records.js")).requeue,
  }),
  command({
    name: "work orchestrator skip",
    summary: "Give up on a blocked WD for this run",
    example: "peaks work orchestrator skip billing WD-01",
    options: withReason,
    load: async () => (await import("./records.js")).skip,
  }),
  command({
    name: "work orchestrator resume",
    summary: "Lift the pause, once nothing is blocked",
    example: "peaks work orchestrator resume billing",
    options: { group },
    load: async () => (await import("./records.js")).unpause,
  }),
  command({
    name: "work orchestrator clear",
    summary: "Delete the run's records, and nothing else",
    example: "peaks work orchestrator clear billing",
    options: { group },
    load: async () => (await import("./records.js")).clear,
  }),
];
