import { command } from "../command.js";
import { argument, sessionId } from "../options.js";

const batchId = { type: "string", id: true, describe: "The batch" } as const;

export const dispatchCommands = [
  command({
    name: "sc build-dag",
    summary: "Work out which sub-agents can share the current step",
    example: "peaks sc build-dag --rid add-login",
    options: {
      changeId: { type: "string", id: true, describe: "The OpenSpec change of the request" },
      rid: { type: "string", id: true, describe: "The request (default: the open one)" },
      sessionId,
    },
    load: async () => (await import("./build-dag.js")).build,
  }),
  command({
    name: "sub-agent dispatch",
    summary: "Record sub-agent work, and print the tool calls that start it",
    example: 'peaks sub-agent dispatch qa --prompt "Try the login form" --batch-id b1',
    options: {
      role: { type: "string", positional: true, id: true, describe: "The role of one sub-agent" },
      prompt: { type: "string", describe: "Its task" },
      fromDag: { type: "string", describe: "A DAG, bare or as `sc build-dag --json` prints it" },
      retry: {
        type: "boolean",
        describe: "The batch's failed nodes again, else its unreported ones",
      },
      requestId: { type: "string", id: true, describe: "The request (default: the open one)" },
      batchId: { ...batchId, describe: "The batch to add to (default: a new one)" },
      sessionId,
    },
    load: async () => (await import("./sub-agent.js")).send,
  }),
  command({
    name: "sub-agent done",
    summary: "Record a sub-agent's result, and print the calls that it frees",
    example: "peaks sub-agent done qa --batch-id b1",
    options: {
      node: { ...argument, id: true, describe: "The node" },
      batchId: { ...batchId, required: true },
      failed: { type: "string", describe: "Why it failed" },
      sessionId,
    },
    load: async () => (await import("./sub-agent.js")).done,
  }),
  command({
    name: "sub-agent status",
    summary: "Show what became of each node of a batch",
    example: "peaks sub-agent status --batch-id b1",
    options: { batchId: { ...batchId, describe: "The batch (default: the latest)" }, sessionId },
    load: async () => (await import("./sub-agent.js")).status,
  }),
];
