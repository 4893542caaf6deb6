import { command } from "../command.js";

const terminal = {
  type: "string",
  describe: "Use this terminal id instead of this terminal's",
} as const;

export const playwrightCommands = [
  command({
    name: "playwright start",
    summary: "Start this terminal's Playwright MCP server",
    example: "peaks playwright start --reuse",
    options: {
      port: { type: "count", describe: "The first port to try (default: 8931)" },
      browser: {
        type: "string",
        choices: ["chromium", "firefox", "webkit"],
        describe: "The browser (default: chromium)",
      },
      userDataDir: { type: "string", describe: "The browser profile (default: one per terminal)" },
      executablePath: { type: "string", describe: "The browser's program" },
      reuse: { type: "boolean", describe: "Give back this terminal's server if it is running" },
      terminal,
    },
    load: async () => (await import("./handlers.js")).start,
  }),
  command({
    name: "playwright ls",
    summary: "List the running Playwright MCP servers",
    options: {},
    load: async () => (await import("./handlers.js")).ls,
  }),
  command({
    name: "playwright stop",
    summary: "Stop this terminal's Playwright MCP server and its browser",
    example: "peaks playwright stop --all",
    options: { terminal, all: { type: "boolean", describe: "Stop every server of this project" } },
    load: async () => (await import("./handlers.js")).stop,
  }),
];
