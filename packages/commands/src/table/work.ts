import { requestTypes } from "@peaks/gates/documents";
import { type Command, command } from "../command.js";
import { argument, count, flag, id, list, oneOf, positional, text } from "../option.js";
import { all, confirm, mode, wait } from "./shared.js";

const group = argument(id("The group's slug"), "billing");
const oneWd = { group, id: argument(text("The work definition, such as WD-01"), "WD-01") };
const withReason = {
  ...oneWd,
  text: positional(text("The same as --reason")),
  reason: text("Why"),
};

const which = argument(text("A WD's id, `next` or `all`"));
const alone = flag("With `sync` on, do without the remote");
const team = {
  alone,
  confirm: { ...confirm, describe: "The user has agreed to take it over from another clone" },
};

export const workCommands: Command[] = [
  command("work create", "Begin a work group: a goal to be split into work definitions (WDs)")
    .example('peaks work create "Bill customers monthly" --slug billing')
    .options({
      goal: argument(text("What it is for")),
      slug: id("The group's name (default: from the goal)"),
    })
    .runs(() => import("../handlers/work.js"), "create"),
  command("work decompose", "Write a group's WDs from a drafted list, all or none")
    .example("peaks work decompose billing --from wds.yaml")
    .options({
      group,
      from: text("The list, as YAML or JSON"),
      template: flag("Print a list to start from"),
      discard: flag("Delete the checkpoint of an unfinished one"),
      alone,
    })
    .runs(() => import("../handlers/work.js"), "decomposeGroup"),
  command("work add", "Add one WD to a group")
    .example('peaks work add billing "Export invoices" --needs WD-01 --acceptance "One row each"')
    .options({
      group,
      title: argument(text("What it delivers")),
      needs: list("A WD that has to be COMPLETE first"),
      acceptance: list("An acceptance criterion"),
      summary: text("What changes, and why (default: the title)"),
      type: oneOf(requestTypes, "The type of its request (default: feature)"),
      alone,
    })
    .runs(() => import("../handlers/work.js"), "add"),
  command("work plan", "Claim a READY WD and begin its request")
    .example("peaks work plan billing next")
    .options({ group, which, mode, ...team })
    .runs(() => import("../handlers/work-run.js"), "plan"),
  command("work start", "Claim a SPECIFIED WD and begin its implementation")
    .example("peaks work start billing WD-01 --worktree")
    .options({
      group,
      which,
      worktree: flag("Give it a worktree and a branch of its own"),
      mode,
      ...team,
    })
    .runs(() => import("../handlers/work-run.js"), "start"),
  command("work run", "Take in results, and hand out every WD that may start now")
    .daily("The project")
    .example("peaks work run billing --concurrency 2")
    .options({
      group,
      resume: flag("Queue what is blocked again, and lift the pause"),
      requeue: flag("Hand out what is in flight again"),
      concurrency: count("How many may run at once (default: 3)"),
      mode,
      alone,
    })
    .runs(() => import("../handlers/work-run.js"), "run"),
  command("work land", "Commit what has passed, check it with the target, and merge it")
    .daily("The project")
    .options({
      group,
      id: positional(text("Only this WD")),
      into: text("The target (default: the branch of the main checkout)"),
      wait,
    })
    .runs(() => import("../handlers/work-land.js"), "land"),
  command(
    "work unmerged",
    "List the WDs that wait to land, with the git commands to do that by hand",
  )
    .options({ group })
    .runs(() => import("../handlers/work-land.js"), "unmerged"),
  command("work resume", "Say where a group stands and what is next, or list the groups")
    .daily("The project")
    .example("peaks work resume billing")
    .options({
      group: positional(id(group.describe)),
      list: flag("List the groups"),
      route: flag("Go past the orchestrator's options"),
      all,
    })
    .runs(() => import("../handlers/work-resume.js"), "resume"),
  command("work status", "Show every WD's computed status")
    .options({ group })
    .runs(() => import("../handlers/work.js"), "status"),
  command("work resolve", "Show the status, and rewrite the cache and the manifest's table")
    .options({ group })
    .runs(() => import("../handlers/work.js"), "resolve"),
  command("work validate", "Name each cycle, unknown reference and duplicate id")
    .options({ group })
    .runs(() => import("../handlers/work.js"), "validate"),
  command("work graph", "Draw a group's dependencies in Mermaid")
    .options({ group })
    .runs(() => import("../handlers/work.js"), "graph"),
  command("work claim", "Change a WD's stored status, if it is still the one expected")
    .example("peaks work claim billing WD-01 DRAFT SPECIFYING")
    .options({
      ...oneWd,
      expected: positional(text('Its stored status, or "" for none')),
      new: positional(text("The status to store")),
      ...team,
    })
    .runs(() => import("../handlers/work.js"), "claim"),
  command("work dispatch stuck", "List the dispatches that failed or never reported")
    .options({ group })
    .runs(() => import("../handlers/work-run.js"), "stuck"),
  command("work dispatch ack", "Record a dispatch's result")
    .example('peaks work dispatch ack billing WD-01 --result "done"')
    .options({
      ...oneWd,
      text: positional(text("The same as --result")),
      result: text("What came back"),
    })
    .runs(() => import("../handlers/work-run.js"), "ack"),
  command("work dispatch fail", "Record that a dispatch failed")
    .example("peaks work dispatch fail billing WD-01 --reason user-stopped")
    .options(withReason)
    .runs(() => import("../handlers/work-run.js"), "fail"),
  command("work dispatch clear", "Delete a dispatch marker")
    .options(oneWd)
    .runs(() => import("../handlers/work-run.js"), "clearDispatch"),
  command("work orchestrator status", "Show what is queued, in flight, blocked and completed")
    .options({ group })
    .runs(() => import("../handlers/work-run.js"), "status"),
  command("work orchestrator hung", "List the WDs in flight that have gone idle")
    .example("peaks work orchestrator hung billing --threshold-seconds 600")
    .options({ group, thresholdSeconds: count("How long is too long (default: 1800)") })
    .runs(() => import("../handlers/work-run.js"), "hung"),
  command("work orchestrator block", "Set a WD in flight aside for the user, and pause the run")
    .example('peaks work orchestrator block billing WD-01 --reason "Which currency?"')
    .options(withReason)
    .runs(() => import("../handlers/work-run.js"), "block"),
  command("work orchestrator unblock", "Queue a blocked WD again")
    .options(oneWd)
    .runs(() => import("../handlers/work-run.js"), "unblock"),
  command("work orchestrator requeue", "Queue a WD again whose sub-agent is gone")
    .options(oneWd)
    .runs(() => import("../handlers/work-run.js"), "requeue"),
  command("work orchestrator skip", "Give up on a blocked WD for this run")
    .options(withReason)
    .runs(() => import("../handlers/work-run.js"), "skip"),
  command("work orchestrator resume", "Lift the pause, once nothing is blocked")
    .options({ group })
    .runs(() => import("../handlers/work-run.js"), "unpause"),
  command("work orchestrator clear", "Delete the run's records, and nothing else")
    .options({ group })
    .runs(() => import("../handlers/work-run.js"), "clear"),
];
