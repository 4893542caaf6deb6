import { recover as run } from "@peaks/workflow";
import { type HandlerOf, handler } from "../../shell/command.js";

export const recover: HandlerOf<typeof run> = handler(run, ({ recovered, skipped }) => [
  recovered.length + skipped.length === 0 && "No worktree is missing.",
  ...recovered.map(({ path, from }) => `Recovered ${path} from ${from}`),
  ...skipped.map(({ path, reason }) => `Skipped ${path}: ${reason}`),
]);
