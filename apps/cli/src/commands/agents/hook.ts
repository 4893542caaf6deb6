import { type HookOptions, runHook } from "@peaks/hooks";
import type { Handler } from "../../shell/command.js";
import { hostInput } from "./host-input.js";

type Args = Pick<HookOptions, "event" | "agent"> & { project?: string };

export const hook: Handler<Args> = async (ctx, args) => {
  const answer = await runHook(ctx, { ...args, ...hostInput(args) });
  return { data: {}, text: () => (answer ? [JSON.stringify(answer)] : []) };
};
