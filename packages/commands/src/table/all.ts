import type { Command } from "../command.js";
import { flowCommands } from "./flow.js";
import { openspecCommands, sprintCommands } from "./plans.js";
import { boardCommands, memoryCommands, scanCommands } from "./project.js";
import { proofCommands } from "./proof.js";
import { requestCommands } from "./request.js";
import { presenceCommands, sessionCommands } from "./session.js";
import { agentCommands, dispatchCommands, playwrightCommands } from "./tools.js";
import { workCommands } from "./work.js";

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
