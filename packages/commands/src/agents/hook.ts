import type { HookOptions } from "@peaks/agents";
import { runHook } from "@peaks/agents";
import type { Handler } from "../command.js";
import { hostInput } from "./host-input.js";

type Args = Pick<HookOptions, "event" | "agent"> & { project?: string };

export const hook: Handler<Args> = async (ctx, args) => {
  const answer = await runHook(ctx, { ...args, ...hostInput(args) });
  return { data: {}, text: () => (answer ? [JSON.stringify(answer)] : []) };
};
