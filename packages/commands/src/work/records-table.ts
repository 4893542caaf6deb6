import type { Command, Options } from "../command.js";
import { command } from "../command.js";
import { group, id } from "./options.js";

const load = (): Promise<typeof import("./records.js")> => import("./records.js");

const withReason = {
  group,
  id,
  text: { type: "string", positional: true, describe: "The same as --reason" },
  reason: { type: "string", describe: "Why" },
} as const satisfies Options;

/** The commands for dispatch markers and the orchestrator's records. */
export const recordCommands: Command[] = [
  command({
    name: "work dispatch stuck",
    summary: "List the dispatches that failed or never reported",
    example: "peaks work dispatch stuck billing",
    options: { group },
    load: async () => (await load()).stuck,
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
    load: async () => (await load()).ack,
  }),
  command({
    name: "work dispatch fail",
    summary: "Record that a dispatch failed",
    example: "peaks work dispatch fail billing WD-01 --reason user-stopped",
    options: withReason,
    load: async () => (await load()).fail,
  }),
  command({
    name: "work dispatch clear",
    summary: "Delete a dispatch marker",
    example: "peaks work dispatch clear billing WD-01",
    options: { group, id },
    load: async () => (await load()).clearDispatch,
  }),
  command({
    name: "work orchestrator status",
    summary: "Show what is queued, in flight, blocked and completed",
    example: "peaks work orchestrator status billing",
    options: { group },
    load: async () => (await load()).status,
  }),
  command({
    name: "work orchestrator hung",
    summary: "List the WDs in flight that have gone idle",
    example: "peaks work orchestrator hung billing --threshold-seconds 600",
    options: {
      group,
      thresholdSeconds: { type: "count", describe: "How long is too long (default: 1800)" },
    },
    load: async () => (await load()).hung,
  }),
  command({
    name: "work orchestrator block",
    summary: "Set a WD in flight aside for the user, and pause the run",
    example: 'peaks work orchestrator block billing WD-01 --reason "Which currency?"',
    options: withReason,
    load: async () => (await load()).block,
  }),
  command({
    name: "work orchestrator unblock",
    summary: "Queue a blocked WD again",
    example: "peaks work orchestrator unblock billing WD-01",
    options: { group, id },
    load: async () => (await load()).unblock,
  }),
  command({
    name: "work orchestrator requeue",
    summary: "Queue a WD again whose sub-agent is gone",
    example: "peaks work orchestrator requeue billing WD-01",
    options: { group, id },
    load: async () => (await load()).requeue,
  }),
  command({
    name: "work orchestrator skip",
    summary: "Give up on a blocked WD for this run",
    example: "peaks work orchestrator skip billing WD-01",
    options: withReason,
    load: async () => (await load()).skip,
  }),
  command({
    name: "work orchestrator resume",
    summary: "Lift the pause, once nothing is blocked",
    example: "peaks work orchestrator resume billing",
    options: { group },
    load: async () => (await load()).unpause,
  }),
  command({
    name: "work orchestrator clear",
    summary: "Delete the run's records, and nothing else",
    example: "peaks work orchestrator clear billing",
    options: { group },
    load: async () => (await load()).clear,
  }),
];
