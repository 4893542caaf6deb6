import { count } from "@peaks/text";
import type { Dispatched, DispatchOptions } from "@peaks/work";
import { batchStatus, buildDag, dispatch, reportDone } from "@peaks/work";
import { type Handler, type HandlerOf, handler, typedPath } from "../handler.js";
import { callLines } from "../text.js";

export const build: HandlerOf<typeof buildDag> = handler(buildDag, ({ rid, step, nodes, path }) => [
  nodes.length > 0 ? `${rid}: side by side at ${step}` : `${rid}: no sub-agents at ${step}`,
  ...nodes.map(({ id, label }) => `  ${id.padEnd(16)} ${label}`),
  `  wrote ${path}`,
]);

function dispatchLines({ batchId, dispatchCount, toolCall, toolCalls = [] }: Dispatched): string[] {
  return [
    `Batch ${batchId}: ${count(dispatchCount, "call")} to run`,
    ...callLines(toolCall ? [toolCall] : toolCalls),
  ];
}

export const send: Handler<DispatchOptions> = handler(
  (ctx, args) => dispatch(ctx, { ...args, fromDag: args.fromDag && typedPath(ctx, args.fromDag) }),
  dispatchLines,
);

export const done: HandlerOf<typeof reportDone> = handler(reportDone, (data) => [
  `${data.node} ${data.status === "done" ? "is done" : "failed"}.`,
  ...(data.freed.length > 0 ? dispatchLines(data) : []),
]);

export const status: HandlerOf<typeof batchStatus> = handler(batchStatus, (data) => [
  `Batch ${data.batchId}${data.complete ? " is complete" : ""}`,
  ...data.nodes.map(
    ({ id, status, reason }) => `  ${id.padEnd(16)} ${status}${reason ? `: ${reason}` : ""}`,
  ),
]);
