import { requestTypes } from "@peaks/gates/documents";
import type { Command } from "../command.js";
import { command } from "../command.js";
import { all, rid, sessionId } from "../options.js";

const type = {
  type: "string",
  choices: requestTypes,
  required: true,
  describe: "The request type",
} as const;
const sliceId = { type: "string", id: true, required: true, describe: "The request" } as const;

export const proofCommands: Command[] = [
  command({
    name: "slice check",
    summary: "Run everything that RD's handover needs, changing no state",
    example: "peaks slice check --run-tests",
    options: {
      rid,
      runTests: { type: "boolean", describe: "Run the full suite, not only the changed tests" },
      skipTests: { type: "boolean", describe: "Run no tests" },
      sessionId,
    },
    load: async () => (await import("./verify.js")).slice,
  }),
  command({
    name: "workflow verify-pipeline",
    summary: "Check every gate through the QA verdict",
    example: "peaks workflow verify-pipeline --rid add-login",
    options: { rid, sessionId },
    load: async () => (await import("./verify.js")).pipeline,
  }),
  command({
    name: "workflow route",
    summary: "List the steps, roles and evidence of a request type",
    example: "peaks workflow route --type bugfix --mode team",
    options: {
      type,
      mode: { type: "string", choices: ["solo", "team"], describe: "team marks each handover" },
    },
    load: async () => (await import("./route.js")).showRoute,
  }),
  command({
    name: "verdict aggregate",
    summary: "Add a request's reviews and reports up to one verdict",
    example: "peaks verdict aggregate --rid add-login",
    options: { rid, all, sessionId },
    load: async () => (await import("./verdict.js")).verdict,
  }),
  command({
    name: "scan request-type-sanity",
    summary: "Check that a request type fits the changed files",
    example: "peaks scan request-type-sanity --type docs",
    options: {
      type,
      rid,
      baseRef: { type: "string", describe: "Compare with this commit" },
      all,
      sessionId,
    },
    load: async () => (await import("./type-sanity.js")).sanity,
  }),
  command({
    name: "sc impact",
    summary: "Record a change's files, modules and risk",
    example: "peaks sc impact --change-id add-login --module auth",
    options: {
      changeId: { type: "string", id: true, describe: "The request, or its OpenSpec change" },
      module: { type: "list", describe: "A module to add" },
      file: { type: "list", describe: "A file to add" },
      sessionId,
    },
    load: async () => (await import("./change-control.js")).showImpact,
  }),
  command({
    name: "sc retention",
    summary: "Record which of a request's files are safe to keep",
    example: "peaks sc retention --slice-id add-login",
    options: {
      sliceId,
      prd: { type: "list", describe: "A PRD file to add" },
      rd: { type: "list", describe: "An RD file to add" },
      qa: { type: "list", describe: "A QA file to add" },
      sessionId,
    },
    load: async () => (await import("./change-control.js")).showRetention,
  }),
  command({
    name: "sc boundary",
    summary: "Record the files, message and rollback point of one commit",
    example: "peaks sc boundary --slice-id add-login",
    options: {
      sliceId,
      artifact: { type: "list", describe: "A document to add" },
      code: { type: "list", describe: "A code file to add" },
      sessionId,
    },
    load: async () => (await import("./change-control.js")).showBoundary,
  }),
  command({
    name: "sc validate",
    summary: "Check that a request's record is whole",
    example: "peaks sc validate --slice-id add-login",
    options: { sliceId, sessionId },
    load: async () => (await import("./change-control.js")).showValidity,
  }),
];
