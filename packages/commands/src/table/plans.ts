import { type Command, command } from "../command.js";
import { argument, flag, id, required, text } from "../option.js";
import { all, preview } from "./shared.js";

const changeId = argument(id("The change's folder in openspec/changes/"), "add-login");

export const openspecCommands: Command[] = [
  command("openspec init", "Scaffold openspec/")
    .example("peaks openspec init --apply")
    .options(preview)
    .runs(() => import("../handlers/openspec.js"), "init"),
  command("openspec opt-in", "Read or record whether this project uses OpenSpec")
    .example("peaks openspec opt-in --enable")
    .options({
      enable: flag("Use OpenSpec"),
      skip: flag("Not this time; nothing is recorded"),
      never: flag("Do not ask again"),
    })
    .runs(() => import("../handlers/openspec.js"), "choose"),
  command("openspec render", "Write a change from a JSON description")
    .example("peaks openspec render --request change.json --apply")
    .options({
      request: required(text("The JSON file")),
      overwrite: flag("Replace a change with the same id"),
      ...preview,
    })
    .runs(() => import("../handlers/openspec.js"), "render"),
  command("openspec list", "List the open changes with their task progress")
    .options({ all })
    .runs(() => import("../handlers/openspec.js"), "list"),
  command("openspec show", "Show a change's proposal, deltas and task progress")
    .options({ changeId })
    .runs(() => import("../handlers/openspec.js"), "show"),
  command("openspec validate", "Check a change by OpenSpec's rules")
    .example("peaks openspec validate add-login --strict")
    .options({ changeId, strict: flag("Fail on warnings too"), all })
    .runs(() => import("../handlers/openspec.js"), "validate"),
  command("openspec to-rd", "Give a change's acceptance items and commit boundaries")
    .options({ changeId })
    .runs(() => import("../handlers/openspec.js"), "toRd"),
  command("openspec archive", "Merge a finished change into the specs and archive it")
    .example("peaks openspec archive add-login --apply")
    .options({
      changeId,
      allowIncomplete: flag("Despite open tasks or unfinished requests"),
      reason: text("Why the open work is waived"),
      ...preview,
    })
    .runs(() => import("../handlers/openspec.js"), "archive"),
];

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
