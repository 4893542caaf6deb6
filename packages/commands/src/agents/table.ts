import { hookEvents, hostIds } from "@peaks/agents";
import { command } from "../command.js";
import { argument } from "../options.js";

const placement = {
  agent: { type: "list", choices: hostIds, describe: "The agent" },
  global: { type: "boolean", describe: "In your home folder, for every project" },
  dryRun: { type: "boolean", describe: "Only list the changes" },
} as const;

export const agentCommands = [
  command({
    name: "install",
    summary: "Put the skills and hooks into the coding agents that the project uses",
    example: "peaks install --agent claude",
    options: { ...placement, noHooks: { type: "boolean", describe: "Only copy the skills" } },
    load: async () => (await import("./install.js")).add,
  }),
  command({
    name: "uninstall",
    summary: "Take the skills and hooks out again",
    options: placement,
    load: async () => (await import("./install.js")).takeOut,
  }),
  command({
    name: "doctor",
    summary: "Check the set-up and say how to fix what is wrong",
    options: {},
    load: async () => (await import("./doctor.js")).checkUp,
  }),
  command({
    name: "skill doctor",
    summary: "Check the skills' format and every command in them",
    options: {},
    load: async () => (await import("./doctor.js")).checkSkills,
  }),
  command({
    name: "skill runbook",
    summary: "Print a skill's commands in order",
    example: "peaks skill runbook peaks-solo",
    options: {
      skill: {
        type: "string",
        id: true,
        positional: true,
        describe: "The skill (default: peaks-solo)",
      },
    },
    load: async () => (await import("./install.js")).show,
  }),
  command({
    name: "hook",
    summary: "Answer an agent's hook event, given as JSON on stdin",
    example: "peaks hook session-start --agent codex",
    forHost: true,
    options: {
      event: { ...argument, choices: hookEvents, describe: "The event" },
      agent: { type: "string", choices: hostIds, describe: "The agent; claude by default" },
    },
    load: async () => (await import("./hook.js")).hook,
  }),
  command({
    name: "statusline",
    summary: "Print the request, step, mode and repair cycle on one line",
    options: {},
    load: async () => (await import("./statusline.js")).show,
  }),
];
