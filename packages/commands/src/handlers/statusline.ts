import { statusline } from "@peaks/agents";
import { type Handler, handler } from "../handler.js";

export const show: Handler<object> = handler(
  (ctx) => statusline(ctx, ctx.fromHost()),
  ({ line }) => [line || false],
);
