import { requestTypes, roles } from "@peaks/gates/documents";
import type { Command } from "../command.js";
import { command } from "../command.js";
import { all, confirm, gate, preview, reason, sessionId } from "../options.js";

const rid = {
  type: "string",
  id: true,
  positional: true,
  required: true,
  describe: "The request",
} as const;
const role = {
  type: "string",
  choices: roles,
  required: true,
  describe: "Whose document",
} as const;
const type = { type: "string", choices: requestTypes, describe: "Decides the gates" } as const;

export const requestCommands: Command[] = [
  command({
    name: "request init",
    summary: "Make one role's document, and the request if it is new",
    example: "peaks request init --role prd --id add-login --type feature --apply",
    options: {
      role,
      id: { type: "string", id: true, required: true, describe: "The request" },
      type,
      ...preview,
      sessionId,
    },
    load: async () => (await import("./init.js")).init,
  }),
  command({
    name: "request show",
    summary: "Print one role's document",
    example: "peaks request show add-login --role prd",
    options: { rid, role, sessionId },
    load: async () => (await import("./read.js")).show,
  }),
  command({
    name: "request list",
    summary: "List the requests and their states",
    example: "peaks request list",
    options: {
      role: { type: "string", choices: roles, describe: "Only those with this role's document" },
      all,
      sessionId,
    },
    load: async () => (await import("./read.js")).list,
  }),
  command({
    name: "request lint",
    summary: "Find what is left unfilled in a document",
    example: "peaks request lint add-login --role prd",
    options: { rid, role, all, sessionId },
    load: async () => (await import("./read.js")).lint,
  }),
  command({
    name: "request diff",
    summary: "Print a request's own change",
    example: "peaks request diff add-login --since-review",
    options: {
      rid,
      sinceReview: {
        type: "boolean",
        describe: "Only what has changed since its outdated documents",
      },
      sessionId,
    },
    load: async () => (await import("./read.js")).showDiff,
  }),
  command({
    name: "request transition",
    summary: "Move one role to a state, through that state's gate",
    example: "peaks request transition add-login --role rd --state implemented",
    options: {
      rid,
      role,
      state: {
        type: "string",
        required: true,
        describe: "One of the role's states, or blocked or deferred",
      },
      ...gate,
      sessionId,
    },
    load: async () => (await import("./transition.js")).transition,
  }),
  command({
    name: "request retype",
    summary: "Change a request's type",
    example: 'peaks request retype add-login --type bugfix --reason "it used to work"',
    options: { rid, type: { ...type, required: true }, reason, sessionId },
    load: async () => (await import("./amend.js")).retype,
  }),
  command({
    name: "request rebase",
    summary: "Count all that came after a commit as a request's change",
    example: 'peaks request rebase add-login --base-ref origin/main --reason "pulled"',
    options: {
      rid,
      baseRef: { type: "string", required: true, describe: "The new base" },
      reason,
      sessionId,
    },
    load: async () => (await import("./amend.js")).rebase,
  }),
  command({
    name: "request reopen",
    summary: "Set a handoff aside and grant one more repair cycle",
    example: 'peaks request reopen add-login --reason "the API is back" --confirm',
    options: { rid, reason, confirm, sessionId },
    load: async () => (await import("./amend.js")).reopen,
  }),
  command({
    name: "request repair-status",
    summary: "Count a request's repair cycles; fails at the cap",
    example: "peaks request repair-status add-login",
    options: { rid, sessionId },
    load: async () => (await import("../proof/verdict.js")).repairStatus,
  }),
];
