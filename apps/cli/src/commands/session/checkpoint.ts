import { showCheckpoint } from "@peaks/checkpoints";
import { checkpoint } from "@peaks/workflow";
import { type HandlerOf, handler } from "../../shell/command.js";

export const save: HandlerOf<typeof checkpoint> = handler(checkpoint, ({ path }) => [
  `Saved ${path}`,
]);

export const show: HandlerOf<typeof showCheckpoint> = handler(showCheckpoint, ({ markdown }) =>
  markdown.split("\n"),
);
