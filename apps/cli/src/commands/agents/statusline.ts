import { statusline } from "@peaks/hooks";
import { type Handler, handler } from "../../shell/command.js";
import { hostInput } from "./host-input.js";

export const show: Handler<{ project?: string }> = handler(
  (ctx, args) => statusline(ctx, hostInput(args)),
  ({ line }) => [line || false],
);
