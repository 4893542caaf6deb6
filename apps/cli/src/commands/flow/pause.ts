import { pause as run } from "@peaks/workflow";
import { type HandlerOf, handler } from "../../shell/command.js";

export const pause: HandlerOf<typeof run> = handler(run, ({ paused, path, committed }) => [
  paused ? `Paused. Saved ${path}` : "The pause is cleared.",
  ...committed.map((worktree) => `  committed ${worktree}`),
]);
