import { command } from "../command.js";
import { argument, mode, sessionId } from "../options.js";

const show = (name: string) =>
  command({
    name,
    summary: "Show the active skill and mode",
    options: {
      checkStale: { type: "boolean", describe: "Also say whether another window set them" },
      sessionId,
    },
    load: async () => (await import("./presence.js")).show,
  });

export const presenceCommands = [
  show("skill presence"),
  show("skill presence:get"),
  command({
    name: "skill presence:set",
    summary: "Record the active skill, mode and gate for this window",
    example: "peaks skill presence:set peaks-solo --mode full-auto --gate startup",
    options: {
      skill: { ...argument, id: true, describe: "The skill's name" },
      mode,
      gate: { type: "string", describe: "Where the work is" },
      sessionId,
    },
    load: async () => (await import("./presence.js")).set,
  }),
  command({
    name: "skill presence:clear",
    summary: "Forget the active skill and mode",
    options: { sessionId },
    load: async () => (await import("./presence.js")).clear,
  }),
  command({
    name: "skill presence:check-stale",
    summary: "Say whether this window has yet to choose a mode",
    options: { sessionId },
    load: async () => (await import("./presence.js")).checkStale,
  }),
  command({
    name: "solo should-pause",
    summary: "Say whether to stop and ask the user at a runbook step",
    example: "peaks solo should-pause --step phase-2-prd-confirm --mode assisted",
    options: {
      step: { type: "string", required: true, describe: "The runbook step" },
      mode,
      hardFloor: { type: "string", describe: "The kind of risky action ahead, such as pushing" },
      sessionId,
    },
    load: async () => (await import("./presence.js")).pause,
  }),
];
