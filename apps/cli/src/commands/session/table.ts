import { type Command, command } from "../../shell/command.js";
import { sessionId } from "../../shell/options.js";

export const sessionCommands: Command[] = [
  command({
    name: "session info",
    summary: "Show this window's session",
    example: "peaks session info --active",
    options: {
      active: { type: "boolean", describe: "The active session (the default)" },
      sessionId,
    },
    load: async () => (await import("./info.js")).info,
  }),
];
