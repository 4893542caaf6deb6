import { transition as run } from "@peaks/workflow";
import { type HandlerOf, handler } from "../handler.js";
import { rerunLines } from "../step-text.js";

export const transition: HandlerOf<typeof run> = handler(run, (data) => [
  ...rerunLines(data.repairCycle ? data.reasons : []),
  `${data.requestId}: ${data.role} is ${data.state}${data.repairCycle ? ` (repair cycle ${data.repairCycle})` : ""}`,
  !data.repairCycle && data.verdict && `  verdict: ${data.verdict}`,
]);
