import { requestTypes } from "@peaks/gates/documents";
import { type Command, command } from "../command.js";
import { argument, count, flag, id, list, oneOf, positional, text } from "../option.js";
import { all, gate, mode, noRotateOnOuterMismatch, reason, rid, sessionId } from "./shared.js";

const checkpoint = text("Use this checkpoint instead of the newest");

export const flowCommands: Command[] = [
  command("resume", "Say where the work stands and what to run next")
    .daily("A request")
    .options({
      accept: flag("The user's yes: take the work over and print its step"),
      rid: id("The request (default: the most pressing one)"),
      mode: { ...mode, describe: `With --accept: ${mode.describe}` },
      restoreCode: flag("With --accept: bring back its code that is gone, as last recorded"),
      list: flag("List the checkpoints, newest first"),
      checkpoint,
      all,
      sessionId: id("Look only in this session"),
    })
    .runs(() => import("../handlers/resume.js"), "resume"),
  command("start", "Begin a request")
    .daily("A request")
    .example('peaks start "Add a discount" --type feature --mode full-auto')
    .options({
      title: argument(text("What the work is")),
      id: id("The request's id (default: made from the title)"),
      type: oneOf(requestTypes, "Decides the gates; feature by default"),
      small: flag("A feature or bugfix with two documents, which grows if its change is not small"),
      mode,
      changeId: id("The OpenSpec change to carry out"),
      section: count("Only this section of the change's tasks"),
      noRotateOnOuterMismatch,
      sessionId,
    })
    .runs(() => import("../handlers/start.js"), "start"),
  command("next", "Print the current step")
    .daily("A request")
    .options({ rid, sessionId })
    .runs(() => import("../handlers/next.js"), "next"),
  command("advance", "Try the current step's gate, and print the step after it")
    .daily("A request")
    .example("peaks advance --rid add-a-discount")
    .options({ rid, ...gate, sessionId })
    .runs(() => import("../handlers/advance.js"), "advance"),
  command("abandon", "Give a request up; its files stay")
    .example('peaks abandon add-a-discount --reason "no longer wanted"')
    .options({ rid: argument(id("The request")), reason, sessionId })
    .runs(() => import("../handlers/flow.js"), "giveUp"),
  command("pause", "Save a checkpoint and mark the session paused")
    .daily("A request")
    .example('peaks pause --note "waiting for the API key"')
    .options({
      note: text("What to know on coming back"),
      commit: flag("Commit the work in progress, but no untracked key or .env file"),
      clear: flag("Only clear the pause"),
      sessionId,
    })
    .runs(() => import("../handlers/flow.js"), "setPause"),
  command("sync", "Exchange requests and claims through the team's git remote")
    .daily("The project")
    .example("peaks sync --code")
    .options({
      remote: text("The git remote (default: the last one used, else origin)"),
      code: flag("Also send the uncommitted code of open requests"),
      drop: list("Take a damaged file off the remote"),
    })
    .runs(() => import("../handlers/sync.js"), "syncWithTeam"),
  command("log", "List transitions, check runs, refusals, bypasses and checkpoints in time order")
    .example("peaks log --rid add-a-discount")
    .options({ rid: id("Only this request"), all, sessionId })
    .runs(() => import("../handlers/flow.js"), "showLog"),
  command("worktree recover", "Recreate the worktrees that have gone since a checkpoint")
    .example("peaks worktree recover .worktrees/cart")
    .options({ path: positional(text("Only this worktree")), checkpoint, sessionId })
    .runs(() => import("../handlers/flow.js"), "recoverWorktrees"),
];
