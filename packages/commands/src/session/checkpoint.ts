import { showCheckpoint } from "@peaks/session";
import { checkpoint } from "@peaks/workflow";
import type { HandlerOf } from "../command.js";
import { handler } from "../command.js";

export const save: HandlerOf<typeof checkpoint> = handler(checkpoint, ({ path }) => [
  `Saved ${path}`,
]);

export const show: HandlerOf<typeof showCheckpoint> = handler(showCheckpoint, ({ markdown }) =>
  markdown.split("\n"),
);
