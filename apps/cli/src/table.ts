import { openspecCommands } from "./commands/openspec/table.js";
import { playwrightCommands } from "./commands/playwright/table.js";
import { sessionCommands } from "./commands/session/table.js";
import type { Command } from "./shell/command.js";

/** Every command. Parsing, help, completion and the reference page all come from this list. */
export const table: readonly Command[] = [
  // In the order that help lists them.
  ...sessionCommands,
  ...openspecCommands,
  ...playwrightCommands,
];
