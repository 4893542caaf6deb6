import { hookEvents, hostIds } from "@peaks/agents";
import type { Command } from "../command.js";
import { command } from "../command.js";
import { argument, flag, id, list, oneOf, positional } from "../option.js";

const placement = {
  agent: { ...list("The agent"), choices: hostIds },
  global: flag("In your home folder, for every project"),
  dryRun: flag("Only list the changes"),
};

export const agentCommands: Command[] = [
  command("install", "Put the skills and hooks into the coding agents that the project uses")
    .example("peaks install --agent claude")
    .options({ ...placement, noHooks: flag("Only copy the skills") })
    .runs(() => import("../handlers/agents.js"), "add"),
  command("uninstall", "Take the skills and hooks out again")
    .options(placement)
    .runs(() => import("../handlers/agents.js"), "takeOut"),
  command("doctor", "Check the set-up and say how to fix what is wrong").runs(
    () => import("../handlers/agents.js"),
    "checkUp",
  ),
  command("skill doctor", "Check the skills' format and every command in them").runs(
    () => import("../handlers/agents.js"),
    "checkSkills",
  ),
  command("skill runbook", "Print a skill's commands in order")
    .example("peaks skill runbook peaks-solo")
    .options({ skill: positional(id("The skill (default: peaks-solo)")) })
    .runs(() => import("../handlers/agents.js"), "show"),
  command("hook", "Answer an agent's hook event, given as JSON on stdin")
    .example("peaks hook session-start --agent codex")
    .forHost()
    .options({
      event: argument(oneOf(hookEvents, "The event")),
      agent: oneOf(hostIds, "The agent; claude by default"),
    })
    .runs(() => import("../handlers/hook.js"), "hook"),
  command("statusline", "Print the request, step, mode and repair cycle on one line").runs(
    () => import("../handlers/statusline.js"),
    "show",
  ),
];
