import { statusline } from "@peaks/agents";
import { handler } from "../command.js";
import { hostInput } from "./host-input.js";

export const show = handler(
  (ctx, args: { project?: string }) => statusline(ctx, hostInput(args)),
  ({ line }) => [line || false],
);
