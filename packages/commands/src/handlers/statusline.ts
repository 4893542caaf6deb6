import { statusline } from "@peaks/agents";
import type { Handler } from "../handler.js";
import { handler } from "../handler.js";

export const show: Handler<object> = handler(
  (ctx) => statusline(ctx, ctx.fromHost()),
  ({ line }) => [line || false],
);
