import { initWorkspace, reconcile } from "@peaks/session";
import type { HandlerOf } from "../command.js";
import { handler } from "../command.js";

export const init: HandlerOf<typeof initWorkspace> = handler(
  initWorkspace,
  ({ sessionId, rotation }) => [
    sessionId,
    rotation && `  ${rotation.previousSessionId} is another window's, and stays as it is.`,
  ],
);

export const tidy: HandlerOf<typeof reconcile> = handler(
  reconcile,
  ({ applied, moved, repairedBinding, deleted }) => {
    const changes = [
      ...moved.map(({ from, to }) => `  move ${from} to ${to}`),
      ...(repairedBinding ? [`  bind ${repairedBinding}`] : []),
      ...deleted.map((id) => `  delete the empty session ${id}`),
    ];
    return changes.length === 0
      ? ["Nothing to reconcile."]
      : [applied ? "Done:" : "Would do:", ...changes];
  },
);
