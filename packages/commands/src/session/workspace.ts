import { initWorkspace } from "@peaks/session";
import { tidy } from "@peaks/workflow";
import { handler } from "../command.js";

export const init = handler(initWorkspace, ({ sessionId, rotation }) => [
  sessionId,
  rotation && `  ${rotation.previousSessionId} is another window's, and stays as it is.`,
]);

export const reconcile = handler(
  tidy,
  ({ applied, moved, repairedBinding, deleted, droppedCopies }) => {
    const changes = [
      ...moved.map(({ from, to }) => `  move ${from} to ${to}`),
      ...(repairedBinding ? [`  bind ${repairedBinding}`] : []),
      ...deleted.map((id) => `  delete the empty session ${id}`),
      ...droppedCopies.map((name) => `  delete the safety copy ${name}`),
    ];
    return changes.length === 0
      ? ["Nothing to reconcile."]
      : [applied ? "Done:" : "Would do:", ...changes];
  },
);
