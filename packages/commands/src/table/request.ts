import { requestTypes, roles } from "@peaks/gates/documents";
import { type Command, command } from "../command.js";
import { argument, flag, id, oneOf, required, text } from "../option.js";
import { all, confirm, gate, preview, reason, sessionId } from "./shared.js";

const rid = argument(id("The request"));
const role = required(oneOf(roles, "Whose document"));
const type = oneOf(requestTypes, "Decides the gates");

export const requestCommands: Command[] = [
  command("request init", "Make one role's document, and the request if it is new")
    .example("peaks request init --role prd --id add-login --type feature --apply")
    .options({ role, id: required(id("The request")), type, ...preview, sessionId })
    .runs(() => import("../handlers/request.js"), "init"),
  command("request show", "Print one role's document")
    .example("peaks request show add-login --role prd")
    .options({ rid, role, sessionId })
    .runs(() => import("../handlers/request.js"), "show"),
  command("request list", "List the requests and their states")
    .options({ role: oneOf(roles, "Only those with this role's document"), all, sessionId })
    .runs(() => import("../handlers/request.js"), "list"),
  command("request lint", "Find what is left unfilled in a document")
    .example("peaks request lint add-login --role prd")
    .options({ rid, role, all, sessionId })
    .runs(() => import("../handlers/request.js"), "lint"),
  command("request diff", "Print a request's own change")
    .example("peaks request diff add-login --since-review")
    .options({
      rid,
      sinceReview: flag("Only what has changed since its outdated documents"),
      sessionId,
    })
    .runs(() => import("../handlers/request.js"), "showDiff"),
  command("request transition", "Move one role to a state, through that state's gate")
    .example("peaks request transition add-login --role rd --state implemented")
    .options({
      rid,
      role,
      state: required(text("One of the role's states, or blocked or deferred")),
      ...gate,
      sessionId,
    })
    .runs(() => import("../handlers/transition.js"), "transition"),
  command("request retype", "Change a request's type")
    .example('peaks request retype add-login --type bugfix --reason "it used to work"')
    .options({ rid, type: required(type), reason, sessionId })
    .runs(() => import("../handlers/request.js"), "retype"),
  command("request rebase", "Count all that came after a commit as a request's change")
    .example('peaks request rebase add-login --base-ref origin/main --reason "pulled"')
    .options({ rid, baseRef: required(text("The new base")), reason, sessionId })
    .runs(() => import("../handlers/request.js"), "rebase"),
  command("request reopen", "Set a handoff aside and grant one more repair cycle")
    .example('peaks request reopen add-login --reason "the API is back" --confirm')
    .options({ rid, reason, confirm, sessionId })
    .runs(() => import("../handlers/request.js"), "reopen"),
  command("request repair-status", "Count a request's repair cycles; fails at the cap")
    .example("peaks request repair-status add-login")
    .options({ rid, sessionId })
    .runs(() => import("../handlers/request.js"), "repairStatus"),
];
