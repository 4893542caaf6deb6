import type { Command } from "../command.js";
import { command } from "../command.js";
import { preview } from "../options.js";

export const standardsCommands: Command[] = [
  command({
    name: "standards init",
    summary: "Write rules for coding agents, drawn from this project's scan",
    example: "peaks standards init --apply",
    options: preview,
    load: async () => (await import("./sync.js")).sync("init"),
  }),
  command({
    name: "standards update",
    summary: "Bring those rules in line with the project as it is",
    example: "peaks standards update --dry-run",
    options: preview,
    load: async () => (await import("./sync.js")).sync("update"),
  }),
];
