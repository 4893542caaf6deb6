import type { Command } from "../command.js";
import { command } from "../command.js";
import { flag, text } from "../option.js";
import { all } from "./shared.js";

export const sprintCommands: Command[] = [
  command("sprint pause", "Save where a .gse sprint stands, and mark it paused")
    .example('peaks sprint pause --note "Rounding test still fails"')
    .options({
      note: text("A note for whoever resumes"),
      commit: flag("Commit uncommitted work first"),
      noCommit: flag("Commit nothing, whatever config.yaml says"),
    })
    .runs(() => import("../handlers/sprint.js"), "pause"),
  command("sprint resume", "Show where a .gse sprint stopped, and what to do next")
    .options({
      list: flag("Only list the checkpoints, newest first"),
      all,
      checkpoint: text("Resume from this checkpoint file"),
      latest: flag("Use the newest checkpoint if the pause names none"),
      accept: flag("The user's yes: clear the pause"),
    })
    .runs(() => import("../handlers/sprint.js"), "resume"),
  command("sprint repair", "Clear a sprint's pause whose checkpoint is gone").runs(
    () => import("../handlers/sprint.js"),
    "repair",
  ),
];
