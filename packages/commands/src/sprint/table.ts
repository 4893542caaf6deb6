import { command } from "../command.js";
import { all } from "../options.js";

export const sprintCommands = [
  command({
    name: "sprint pause",
    summary: "Save where a .gse sprint stands, and mark it paused",
    example: 'peaks sprint pause --note "Rounding test still fails"',
    options: {
      note: { type: "string", describe: "A note for whoever resumes" },
      commit: { type: "boolean", describe: "Commit uncommitted work first" },
      noCommit: { type: "boolean", describe: "Commit nothing, whatever config.yaml says" },
    },
    load: async () => (await import("./handlers.js")).pause,
  }),
  command({
    name: "sprint resume",
    summary: "Show where a .gse sprint stopped, and what to do next",
    options: {
      list: { type: "boolean", describe: "Only list the checkpoints, newest first" },
      all,
      checkpoint: { type: "string", describe: "Resume from this checkpoint file" },
      latest: { type: "boolean", describe: "Use the newest checkpoint if the pause names none" },
      accept: { type: "boolean", describe: "The user's yes: clear the pause" },
    },
    load: async () => (await import("./handlers.js")).resume,
  }),
  command({
    name: "sprint repair",
    summary: "Clear a sprint's pause whose checkpoint is gone",
    options: {},
    load: async () => (await import("./handlers.js")).repair,
  }),
];
