import { pause as run } from "@peaks/workflow";
import type { HandlerOf } from "../command.js";
import { handler } from "../command.js";

export const pause: HandlerOf<typeof run> = handler(run, ({ paused, path, committed }) => [
  paused ? `Paused. Saved ${path}` : "The pause is cleared.",
  ...committed.map((worktree) => `  committed ${worktree}`),
]);
