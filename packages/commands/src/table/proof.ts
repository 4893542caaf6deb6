import { requestTypes } from "@peaks/gates/documents";
import { type Command, command } from "../command.js";
import { flag, id, list, oneOf, required, text } from "../option.js";
import { all, rid, sessionId, wait } from "./shared.js";

const type = required(oneOf(requestTypes, "The request type"));
const sliceId = required(id("The request"));

export const proofCommands: Command[] = [
  command("prove", "Show that tests fail without a change, and that it breaks none")
    .daily("A request")
    .example("peaks prove --base main")
    .options({
      base: text("The ref to compare with (default: the request's base, or the default branch)"),
      type: oneOf(requestTypes, "What kind of change it is (default: by its files)"),
      markdown: flag("Print a pull request's description"),
      all,
      wait,
    })
    .runs(() => import("../handlers/prove.js"), "showProof"),
  command("slice check", "Run everything that RD's handover needs, changing no state")
    .example("peaks slice check --run-tests")
    .options({
      rid,
      runTests: flag("Run the full suite, not only the changed tests"),
      skipTests: flag("Run no tests"),
      wait,
      sessionId,
    })
    .runs(() => import("../handlers/proof.js"), "slice"),
  command("workflow verify-pipeline", "Check every gate through the QA verdict")
    .example("peaks workflow verify-pipeline --rid add-login")
    .options({ rid, wait, sessionId })
    .runs(() => import("../handlers/proof.js"), "pipeline"),
  command("workflow route", "List the steps, roles and evidence of a request type")
    .example("peaks workflow route --type bugfix --mode team")
    .options({ type, mode: oneOf(["solo", "team"], "team marks each handover") })
    .runs(() => import("../handlers/proof.js"), "showRoute"),
  command("verdict aggregate", "Add a request's reviews and reports up to one verdict")
    .example("peaks verdict aggregate --rid add-login")
    .options({ rid, all, sessionId })
    .runs(() => import("../handlers/proof.js"), "verdict"),
  command("scan request-type-sanity", "Check that a request type fits the changed files")
    .example("peaks scan request-type-sanity --type docs")
    .options({ type, rid, baseRef: text("Compare with this commit"), all, sessionId })
    .runs(() => import("../handlers/proof.js"), "sanity"),
  command("sc impact", "Record a change's files, modules and risk")
    .example("peaks sc impact --change-id add-login --module auth")
    .options({
      changeId: id("The request, or its OpenSpec change"),
      module: list("A module to add"),
      file: list("A file to add"),
      sessionId,
    })
    .runs(() => import("../handlers/proof.js"), "showImpact"),
  command("sc retention", "Record which of a request's files are safe to keep")
    .example("peaks sc retention --slice-id add-login")
    .options({
      sliceId,
      prd: list("A PRD file to add"),
      rd: list("An RD file to add"),
      qa: list("A QA file to add"),
      sessionId,
    })
    .runs(() => import("../handlers/proof.js"), "showRetention"),
  command("sc boundary", "Record the files, message and rollback point of one commit")
    .example("peaks sc boundary --slice-id add-login")
    .options({
      sliceId,
      artifact: list("A document to add"),
      code: list("A code file to add"),
      sessionId,
    })
    .runs(() => import("../handlers/proof.js"), "showBoundary"),
  command("sc validate", "Check that a request's record is whole")
    .example("peaks sc validate --slice-id add-login")
    .options({ sliceId, sessionId })
    .runs(() => import("../handlers/proof.js"), "showValidity"),
];
