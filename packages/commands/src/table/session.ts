import { type Command, command } from "../command.js";
import { argument, count, flag, id, required, text } from "../option.js";
import { all, mode, noRotateOnOuterMismatch, preview, sessionId } from "./shared.js";

const lines = (what: string) => text(`${what}, one a line`);

export const sessionCommands: Command[] = [
  command("workspace init", "Give this window a session")
    .options({ sessionId: id("Bind this session, making it if need be"), noRotateOnOuterMismatch })
    .runs(() => import("../handlers/session.js"), "init"),
  command(
    "workspace reconcile",
    "Move older layouts into place, repair the binding and delete empty sessions",
  )
    .example("peaks workspace reconcile --apply --older-than 7")
    .options({
      olderThan: count("Days before an empty session is deleted (default 7)"),
      ...preview,
    })
    .runs(() => import("../handlers/session.js"), "reconcile"),
  command("session info", "Show this window's session")
    .example("peaks session info --active")
    .options({ active: flag("The active session (the default)"), sessionId })
    .runs(() => import("../handlers/session-info.js"), "info"),
  command("session list", "List the sessions")
    .options({ all })
    .runs(() => import("../handlers/session-info.js"), "list"),
  command("session checkpoint", "Save where the work stands")
    .example('peaks session checkpoint --current-plan "the parser is done; the printer is next"')
    .options({
      reason: text(
        "periodic (the default), artifact-written, context-fill, user-pause or user-close",
      ),
      currentPlan: text("What comes next"),
      openQuestions: lines("Questions"),
      recentDecisions: lines("Decisions"),
      todoState: lines("Things to do"),
      recentArtifactPaths: lines("Files"),
      skillsActive: lines("Skills"),
      gitStatus: text("Replaces the status that peaks reads itself"),
      note: text("What to know on coming back"),
      sessionId,
    })
    .runs(() => import("../handlers/checkpoint.js"), "save"),
  command("session resume", "Print a checkpoint as Markdown")
    .options({ from: text("The checkpoint's file (default: the newest)"), sessionId })
    .runs(() => import("../handlers/checkpoint.js"), "show"),
];

const showPresence = (name: string): Command =>
  command(name, "Show the active skill and mode")
    .options({ checkStale: flag("Also say whether another window set them"), sessionId })
    .runs(() => import("../handlers/session.js"), "showPresence");

export const presenceCommands: Command[] = [
  showPresence("skill presence"),
  showPresence("skill presence:get"),
  command("skill presence:set", "Record the active skill, mode and gate for this window")
    .example("peaks skill presence:set peaks-solo --mode full-auto --gate startup")
    .options({
      skill: argument(id("The skill's name")),
      mode,
      gate: text("Where the work is"),
      sessionId,
    })
    .runs(() => import("../handlers/session.js"), "set"),
  command("skill presence:clear", "Forget the active skill and mode")
    .options({ sessionId })
    .runs(() => import("../handlers/session.js"), "clear"),
  command("skill presence:check-stale", "Say whether this window has yet to choose a mode")
    .options({ sessionId })
    .runs(() => import("../handlers/session.js"), "checkStale"),
  command("solo should-pause", "Say whether to stop and ask the user at a runbook step")
    .example("peaks solo should-pause --step phase-2-prd-confirm --mode assisted")
    .options({
      step: required(text("The runbook step")),
      mode,
      hardFloor: text("The kind of risky action ahead, such as pushing"),
      sessionId,
    })
    .runs(() => import("../handlers/session.js"), "askToPause"),
];
