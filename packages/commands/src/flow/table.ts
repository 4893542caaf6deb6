import { requestTypes } from "@peaks/gates/documents";
import type { Command } from "../command.js";
import { command } from "../command.js";
import { all, gate, mode, noRotateOnOuterMismatch, reason, rid, sessionId } from "../options.js";

const checkpoint = {
  type: "string",
  describe: "Use this checkpoint instead of the newest",
} as const;

export const flowCommands: Command[] = [
  command({
    name: "resume",
    summary: "Say where the work stands and what to run next",
    example: "peaks resume",
    options: {
      accept: {
        type: "boolean",
        describe: "The user's yes: take the work over and print its step",
      },
      rid: { ...rid, describe: "The request (default: the most pressing one)" },
      mode: { ...mode, describe: `With --accept: ${mode.describe}` },
      list: { type: "boolean", describe: "List the checkpoints, newest first" },
      checkpoint,
      all,
      sessionId: { ...sessionId, describe: "Look only in this session" },
    },
    load: async () => (await import("./resume.js")).resume,
  }),
  command({
    name: "start",
    summary: "Begin a request",
    example: 'peaks start "Add a discount" --type feature --mode full-auto',
    options: {
      title: { type: "string", positional: true, required: true, describe: "What the work is" },
      id: { type: "string", id: true, describe: "The request's id (default: made from the title)" },
      type: {
        type: "string",
        choices: requestTypes,
        describe: "Decides the gates; feature by default",
      },
      mode,
      changeId: { type: "string", id: true, describe: "The OpenSpec change to carry out" },
      section: { type: "count", describe: "Only this section of the change's tasks" },
      noRotateOnOuterMismatch,
      sessionId,
    },
    load: async () => (await import("./start.js")).start,
  }),
  command({
    name: "next",
    summary: "Print the current step",
    example: "peaks next",
    options: { rid, sessionId },
    load: async () => (await import("./next.js")).next,
  }),
  command({
    name: "advance",
    summary: "Try the current step's gate, and print the step after it",
    example: "peaks advance --rid add-a-discount",
    options: { rid, ...gate, sessionId },
    load: async () => (await import("./advance.js")).advance,
  }),
  command({
    name: "abandon",
    summary: "Give a request up; its files stay",
    example: 'peaks abandon add-a-discount --reason "no longer wanted"',
    options: {
      rid: { ...rid, positional: true, required: true, describe: "The request" },
      reason,
      sessionId,
    },
    load: async () => (await import("./abandon.js")).giveUp,
  }),
  command({
    name: "pause",
    summary: "Save a checkpoint and mark the session paused",
    example: 'peaks pause --note "waiting for the API key"',
    options: {
      note: { type: "string", describe: "What to know on coming back" },
      commit: { type: "boolean", describe: "Commit each worktree that has changes" },
      clear: { type: "boolean", describe: "Only clear the pause" },
      sessionId,
    },
    load: async () => (await import("./pause.js")).pause,
  }),
  command({
    name: "log",
    summary: "List transitions, check runs, refusals, bypasses and checkpoints in time order",
    example: "peaks log --rid add-a-discount",
    options: { rid: { ...rid, describe: "Only this request" }, all, sessionId },
    load: async () => (await import("./log.js")).log,
  }),
  command({
    name: "worktree recover",
    summary: "Recreate the worktrees that have gone since a checkpoint",
    example: "peaks worktree recover .worktrees/cart",
    options: {
      path: { type: "string", positional: true, describe: "Only this worktree" },
      checkpoint,
      sessionId,
    },
    load: async () => (await import("./recover.js")).recover,
  }),
];
