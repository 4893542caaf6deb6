import { rebase as moveBase, reopen as openAgain, retype as setType } from "@peaks/workflow";
import type { HandlerOf } from "../command.js";
import { handler } from "../command.js";

export const retype: HandlerOf<typeof setType> = handler(setType, (data) => [
  `${data.requestId}: the type is ${data.requestType} (it was ${data.previousType})`,
]);

export const rebase: HandlerOf<typeof moveBase> = handler(moveBase, (data) => [
  `${data.requestId}: changes count from ${data.base.slice(0, 12)}`,
]);

export const reopen: HandlerOf<typeof openAgain> = handler(openAgain, (data) => [
  `${data.requestId}: reopened, with ${data.remaining} of ${data.maxCycles} repair cycles left`,
  ...data.setAside.map((path) => `  set aside ${path}`),
]);
