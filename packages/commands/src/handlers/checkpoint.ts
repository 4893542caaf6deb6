import { showCheckpoint } from "@peaks/session";
import { checkpoint } from "@peaks/workflow";
import { type HandlerOf, handler } from "../handler.js";

export const save: HandlerOf<typeof checkpoint> = handler(checkpoint, ({ path }) => [
  `Saved ${path}`,
]);

export const show: HandlerOf<typeof showCheckpoint> = handler(showCheckpoint, ({ markdown }) =>
  markdown.split("\n"),
);
