import { type Command, command } from "../command.js";
import { argument, count, flag, list, required, text } from "../option.js";
import { all, preview, sessionId } from "./shared.js";

export const boardCommands: Command[] = [
  command(
    "project dashboard",
    "Show the open requests, groups, changes, memory and health on one screen",
  )
    .example("peaks project dashboard --watch")
    .options({ watch: flag("Redraw when files change"), all })
    .runs(() => import("../handlers/board.js"), "show"),
  command("board", "Serve a live page of the requests, work groups and memory")
    .daily("The project")
    .example("peaks board --port 4870")
    .options({ port: count("The port (default: the first free one from 4870; 0 for any)") })
    .runs(() => import("../handlers/board.js"), "serve"),
];

export const scanCommands: Command[] = [
  command("scan archetype", "Tell what kind of project this is")
    .options({ all })
    .runs(() => import("../handlers/archetype.js"), "archetype"),
  command("scan libraries", "List the declared libraries, and flag majors with breaking changes")
    .example("peaks scan libraries --all")
    .options({ all })
    .runs(() => import("../handlers/scan.js"), "libraries"),
  command("scan project", "Find the stack, its conflicts and legacy patterns")
    .example("peaks scan project --apply")
    .options({ ...preview, all, sessionId })
    .runs(() => import("../handlers/scan.js"), "project"),
  command("scan existing-system", "Find the design tokens and conventions in use")
    .options({ all })
    .runs(() => import("../handlers/scan.js"), "existingSystem"),
  command("standards init", "Write rules for coding agents, drawn from this project's scan")
    .example("peaks standards init --apply")
    .options(preview)
    .runs(() => import("../handlers/scan.js"), "initStandards"),
  command("standards update", "Bring those rules in line with the project as it is")
    .example("peaks standards update --dry-run")
    .options(preview)
    .runs(() => import("../handlers/scan.js"), "updateStandards"),
];

const name = argument(text("The note's name"), "money-is-integer-cents");

const filters = {
  kind: text("Only notes of this kind"),
  budget: count("Print at most this many tokens (default 2000)"),
};

export const memoryCommands: Command[] = [
  command("memory extract", "Turn a document's memory blocks into notes")
    .example("peaks memory extract --artifact handoff.md --apply")
    .options({ artifact: required(list("The documents to read")), ...preview })
    .runs(() => import("../handlers/memory.js"), "extract"),
  command("memory add", "Write one note")
    .example('peaks memory add "Money is integer cents" --kind convention --body "Round once."')
    .options({
      title: argument(text("The fact, in a line")),
      kind: text(
        "rule, convention, decision, feedback, lesson, module, reference or project (the default)",
      ),
      body: text("The details and the reason"),
    })
    .runs(() => import("../handlers/memory.js"), "add"),
  command("memory show", "Print one note")
    .options({ name })
    .runs(() => import("../handlers/memory.js"), "show"),
  command("memory forget", "Move a note to archived/")
    .options({ name })
    .runs(() => import("../handlers/memory.js"), "forget"),
  command("memory search", "Find the notes on a subject")
    .daily("The project")
    .example('peaks memory search "rounding money"')
    .options({ query: argument(text("Words to look for")), ...filters })
    .runs(() => import("../handlers/memory-search.js"), "search"),
  command("project memories", "List the project's notes, rules first")
    .example("peaks project memories --kind rule")
    .options({ ...filters, full: flag("Every note, with its body") })
    .runs(() => import("../handlers/memory.js"), "list"),
];
