import { describeReason } from "@peaks/gates";
import { aggregate, repairs } from "@peaks/workflow";
import type { HandlerOf } from "../command.js";
import { handler } from "../command.js";
import { more } from "../text.js";

export const verdict: HandlerOf<typeof aggregate> = handler(aggregate, (data) => [
  `${data.requestId}: ${data.verdict}`,
  ...data.reasons.map((reason) => `  - ${describeReason(reason)}`),
  more(data.omitted),
]);

export const repairStatus: HandlerOf<typeof repairs> = handler(repairs, (data) => [
  !data.atCap &&
    `${data.requestId} has used ${data.cycleCount} of ${data.maxCycles} repair cycles.`,
]);
