import { command } from "../command.js";
import { all, argument, preview } from "../options.js";

const changeId = {
  ...argument,
  id: true,
  describe: "The change's folder in openspec/changes/",
} as const;

export const openspecCommands = [
  command({
    name: "openspec init",
    summary: "Scaffold openspec/",
    example: "peaks openspec init --apply",
    options: preview,
    load: async () => (await import("./browse.js")).init,
  }),
  command({
    name: "openspec opt-in",
    summary: "Read or record whether this project uses OpenSpec",
    example: "peaks openspec opt-in --enable",
    options: {
      enable: { type: "boolean", describe: "Use OpenSpec" },
      skip: { type: "boolean", describe: "Not this time; nothing is recorded" },
      never: { type: "boolean", describe: "Do not ask again" },
    },
    load: async () => (await import("./browse.js")).choose,
  }),
  command({
    name: "openspec render",
    summary: "Write a change from a JSON description",
    example: "peaks openspec render --request change.json --apply",
    options: {
      request: { type: "string", required: true, describe: "The JSON file" },
      overwrite: { type: "boolean", describe: "Replace a change with the same id" },
      ...preview,
    },
    load: async () => (await import("./check.js")).render,
  }),
  command({
    name: "openspec list",
    summary: "List the open changes with their task progress",
    options: { all },
    load: async () => (await import("./browse.js")).list,
  }),
  command({
    name: "openspec show",
    summary: "Show a change's proposal, deltas and task progress",
    example: "peaks openspec show add-login",
    options: { changeId },
    load: async () => (await import("./browse.js")).show,
  }),
  command({
    name: "openspec validate",
    summary: "Check a change by OpenSpec's rules",
    example: "peaks openspec validate add-login --strict",
    options: { changeId, strict: { type: "boolean", describe: "Fail on warnings too" }, all },
    load: async () => (await import("./check.js")).validate,
  }),
  command({
    name: "openspec to-rd",
    summary: "Give a change's acceptance items and commit boundaries",
    example: "peaks openspec to-rd add-login",
    options: { changeId },
    load: async () => (await import("./browse.js")).toRd,
  }),
  command({
    name: "openspec archive",
    summary: "Merge a finished change into the specs and archive it",
    example: "peaks openspec archive add-login --apply",
    options: {
      changeId,
      allowIncomplete: { type: "boolean", describe: "Despite open tasks or unfinished requests" },
      reason: { type: "string", describe: "Why the open work is waived" },
      ...preview,
    },
    load: async () => (await import("./archive.js")).archive,
  }),
];
