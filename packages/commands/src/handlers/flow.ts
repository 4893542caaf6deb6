import { sprintWorktrees } from "@peaks/sprint";
import { abandon, log, pause, recover } from "@peaks/workflow";
import { type Handler, type HandlerOf, handler } from "../handler.js";
import { stepText } from "../step-text.js";
import { aligned } from "../text.js";

export const giveUp: HandlerOf<typeof abandon> = handler(abandon, stepText);

export const setPause: HandlerOf<typeof pause> = handler(pause, ({ paused, path, committed }) => [
  paused ? `Paused. Saved ${path}` : "The pause is cleared.",
  ...committed.map((worktree) => `  committed ${worktree}`),
]);

export const showLog: HandlerOf<typeof log> = handler(log, ({ entries, omitted }) => [
  entries.length === 0 && "Nothing has happened yet.",
  omitted > 0 && `${omitted} earlier entries are left out (--all lists them)`,
  ...aligned(entries, ({ at, requestId, kind, text }) => [
    at.slice(0, 19),
    requestId ?? "",
    kind,
    text.replace(/\s+/g, " "),
  ]),
]);

export const recoverWorktrees: Handler<Parameters<typeof recover>[1]> = handler(
  (ctx, args) => recover(ctx, args, (checkpoint) => sprintWorktrees(ctx, checkpoint)),
  ({ recovered, skipped }) => [
    recovered.length + skipped.length === 0 && "No worktree is missing.",
    ...recovered.map(({ path, from }) => `Recovered ${path} from ${from}`),
    ...skipped.map(({ path, reason }) => `Skipped ${path}: ${reason}`),
  ],
);
