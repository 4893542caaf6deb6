import { agentCommands } from "./agents/table.js";
import { boardCommands } from "./board/table.js";
import type { Command } from "./command.js";
import { dispatchCommands } from "./dispatch/table.js";
import { flowCommands } from "./flow/table.js";
import { memoryCommands } from "./memory/table.js";
import { openspecCommands } from "./openspec/table.js";
import { playwrightCommands } from "./playwright/table.js";
import { presenceCommands } from "./presence/table.js";
import { proofCommands } from "./proof/table.js";
import { requestCommands } from "./request/table.js";
import { scanCommands } from "./scan/table.js";
import { sessionCommands } from "./session/table.js";
import { sprintCommands } from "./sprint/table.js";
import { workCommands } from "./work/table.js";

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
  ...sprintCommands,
  ...memoryCommands,
  ...agentCommands,
];
