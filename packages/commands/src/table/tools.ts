import { hookEvents, hostIds } from "@peaks/agents";
import { type Command, command } from "../command.js";
import { argument, count, flag, id, list, oneOf, positional, required, text } from "../option.js";
import { sessionId } from "./shared.js";

export const dispatchCommands: Command[] = [
  command("sc build-dag", "Work out which sub-agents can share the current step")
    .example("peaks sc build-dag --rid add-login")
    .options({
      changeId: id("The OpenSpec change of the request"),
      rid: id("The request (default: the open one)"),
      sessionId,
    })
    .runs(() => import("../handlers/sub-agent.js"), "build"),
  command("sub-agent dispatch", "Record sub-agent work, and print the tool calls that start it")
    .example('peaks sub-agent dispatch qa --prompt "Try the login form" --batch-id b1')
    .options({
      role: positional(id("The role of one sub-agent")),
      prompt: text("Its task"),
      fromDag: text("A DAG, bare or as `sc build-dag --json` prints it"),
      retry: flag("The batch's failed nodes again, else its unreported ones"),
      requestId: id("The request (default: the open one)"),
      batchId: id("The batch to add to (default: a new one)"),
      sessionId,
    })
    .runs(() => import("../handlers/sub-agent.js"), "send"),
  command("sub-agent done", "Record a sub-agent's result, and print the calls that it frees")
    .example("peaks sub-agent done qa --batch-id b1")
    .options({
      node: argument(id("The node")),
      batchId: required(id("The batch")),
      failed: text("Why it failed"),
      sessionId,
    })
    .runs(() => import("../handlers/sub-agent.js"), "done"),
  command("sub-agent status", "Show what became of each node of a batch")
    .example("peaks sub-agent status --batch-id b1")
    .options({ batchId: id("The batch (default: the latest)"), sessionId })
    .runs(() => import("../handlers/sub-agent.js"), "status"),
];

const terminal = text("Use this terminal id instead of this terminal's");

export const playwrightCommands: Command[] = [
  command("playwright start", "Start this terminal's Playwright MCP server")
    .example("peaks playwright start --reuse")
    .options({
      port: count("The first port to try (default: 8931)"),
      browser: oneOf(["chromium", "firefox", "webkit"], "The browser (default: chromium)"),
      userDataDir: text("The browser profile (default: one per terminal)"),
      executablePath: text("The browser's program"),
      reuse: flag("Give back this terminal's server if it is running"),
      terminal,
    })
    .runs(() => import("../handlers/playwright.js"), "start"),
  command("playwright ls", "List the running Playwright MCP servers").runs(
    () => import("../handlers/playwright.js"),
    "ls",
  ),
  command("playwright stop", "Stop this terminal's Playwright MCP server and its browser")
    .example("peaks playwright stop --all")
    .options({ terminal, all: flag("Stop every server of this project") })
    .runs(() => import("../handlers/playwright.js"), "stop"),
];

const placement = {
  agent: { ...list("The agent"), choices: hostIds },
  global: flag("In your home folder, for every project"),
  dryRun: flag("Only list the changes"),
};

export const agentCommands: Command[] = [
  command("install", "Put the skills and hooks into the project's coding agents")
    .daily("Setting up")
    .example("peaks install --agent claude")
    .options({
      ...placement,
      noHooks: flag("Only copy the skills"),
      allow: flag("Also add the rules that let a request run with no prompts"),
    })
    .runs(() => import("../handlers/agents.js"), "add"),
  command("uninstall", "Take the skills and hooks out again")
    .options(placement)
    .runs(() => import("../handlers/agents.js"), "takeOut"),
  command("doctor", "Check the set-up and say how to fix what is wrong")
    .daily("Setting up")
    .runs(() => import("../handlers/agents.js"), "checkUp"),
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
