import { sprintWorktrees } from "@peaks/sprint";
import { recover as run } from "@peaks/workflow";
import type { Handler } from "../command.js";
import { handler } from "../command.js";

export const recover: Handler<Parameters<typeof run>[1]> = handler(
  (ctx, args) => run(ctx, args, (checkpoint) => sprintWorktrees(ctx, checkpoint)),
  ({ recovered, skipped }) => [
    recovered.length + skipped.length === 0 && "No worktree is missing.",
    ...recovered.map(({ path, from }) => `Recovered ${path} from ${from}`),
    ...skipped.map(({ path, reason }) => `Skipped ${path}: ${reason}`),
  ],
);
