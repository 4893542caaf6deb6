import {
  diff,
  initRequest,
  lintRequest,
  listRequests,
  rebase as moveBase,
  reopen as openAgain,
  repairs,
  retype as setType,
  showRequest,
} from "@peaks/workflow";
import { type HandlerOf, handler } from "../handler.js";
import { aligned, more } from "../text.js";

export const init: HandlerOf<typeof initRequest> = handler(initRequest, (data) => [
  `${data.existed ? "Kept" : data.applied ? "Wrote" : "Would write"} ${data.path}`,
]);

export const show: HandlerOf<typeof showRequest> = handler(showRequest, (data) => [
  data.path,
  "",
  data.content.trimEnd(),
]);

export const list: HandlerOf<typeof listRequests> = handler(listRequests, (data) => [
  data.requests.length === 0 && "No requests.",
  ...aligned(data.requests, ({ requestId, requestType, states, complete, by }) => {
    const roles = Object.entries(states).map((pair) => pair.join(" "));
    return [requestId, requestType, complete ? "complete" : roles.join(", "), by ?? ""];
  }),
  more(data.omitted),
]);

export const lint: HandlerOf<typeof lintRequest> = handler(lintRequest, (data) => [
  data.findings.length === 0 && `${data.path} is clean.`,
  ...data.findings.map(({ line, severity, reason }) => `  line ${line}: ${severity}: ${reason}`),
  more(data.omitted),
]);

export const showDiff: HandlerOf<typeof diff> = handler(diff, (data) => [
  data.diff.trimEnd() || "Nothing has changed.",
]);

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

export const repairStatus: HandlerOf<typeof repairs> = handler(repairs, (data) => [
  !data.atCap &&
    `${data.requestId} has used ${data.cycleCount} of ${data.maxCycles} repair cycles.`,
]);
