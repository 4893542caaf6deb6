import { initWorkspace, reconcile } from "@peaks/session";
import { handler } from "../command.js";

export const init = handler(initWorkspace, ({ sessionId, rotation }) => [
  sessionId,
  rotation && `  ${rotation.previousSessionId} is another window's, and stays as it is.`,
]);

export const tidy = handler(reconcile, ({ applied, moved, repairedBinding, deleted }) => {
  const changes = [
    ...moved.map(({ from, to }) => `  move ${from} to ${to}`),
    ...(repairedBinding ? [`  bind ${repairedBinding}`] : []),
    ...deleted.map((id) => `  delete the empty session ${id}`),
  ];
  if (changes.length === 0) return ["Nothing to reconcile."];
  return [applied ? "Done:" : "Would do:", ...changes];
});
