import { command } from "../command.js";
import { all } from "../options.js";

export const boardCommands = [
  command({
    name: "project dashboard",
    summary: "Show the open requests, groups, changes, memory and health on one screen",
    example: "peaks project dashboard --watch",
    options: { watch: { type: "boolean", describe: "Redraw when files change" }, all },
    load: async () => (await import("./dashboard.js")).show,
  }),
  command({
    name: "board",
    summary: "Serve a live page of the requests, work groups and memory",
    example: "peaks board --port 4870",
    options: {
      port: {
        type: "count",
        describe: "The port (default: the first free one from 4870; 0 for any)",
      },
    },
    load: async () => (await import("./board.js")).serve,
  }),
];
