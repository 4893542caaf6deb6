import { agentCommands } from "./commands/agents/table.js";
import { boardCommands } from "./commands/board/table.js";
import { dispatchCommands } from "./commands/dispatch/table.js";
import { flowCommands } from "./commands/flow/table.js";
import { memoryCommands } from "./commands/memory/table.js";
import { openspecCommands } from "./commands/openspec/table.js";
import { playwrightCommands } from "./commands/playwright/table.js";
import { presenceCommands } from "./commands/presence/table.js";
import { proofCommands } from "./commands/proof/table.js";
import { requestCommands } from "./commands/request/table.js";
import { scanCommands } from "./commands/scan/table.js";
import { sessionCommands } from "./commands/session/table.js";
import { sprintCommands } from "./commands/sprint/table.js";
import { standardsCommands } from "./commands/standards/table.js";
import { workCommands } from "./commands/work/table.js";
import type { Command } from "./shell/command.js";

/** Every command. Parsing, help, completion and the reference page all come from this list. */
export const table: readonly Command[] = [
  // In the order that help lists them.
  ...flowCommands,
  ...requestCommands,
  ...proofCommands,
  ...sessionCommands,
  ...workCommands,
  ...boardCommands,
  ...dispatchCommands,
  ...openspecCommands,
  ...playwrightCommands,
  ...presenceCommands,
  ...scanCommands,
  ...standardsCommands,
  ...sprintCommands,
  ...memoryCommands,
  ...agentCommands,
];
