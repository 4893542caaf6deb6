import { statusline } from "@peaks/agents";
import { handler } from "../handler.js";

export const show = handler(
  (ctx) => statusline(ctx, ctx.fromHost()),
  ({ line }) => [line || false],
);
