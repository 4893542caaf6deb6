import { statusline } from "@peaks/agents";
import type { Handler } from "../command.js";
import { handler } from "../command.js";
import { hostInput } from "./host-input.js";

export const show: Handler<{ project?: string }> = handler(
  (ctx, args) => statusline(ctx, hostInput(args)),
  ({ line }) => [line || false],
);
