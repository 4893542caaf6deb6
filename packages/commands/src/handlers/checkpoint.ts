import { showCheckpoint } from "@peaks/session";
import { checkpoint } from "@peaks/workflow";
import { handler } from "../handler.js";

export const save = handler(checkpoint, ({ path }) => [`Saved ${path}`]);

export const show = handler(showCheckpoint, ({ markdown }) => markdown.split("\n"));
