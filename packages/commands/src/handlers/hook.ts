import { type HookOptions, runHook } from "@peaks/agents";
import type { Handler } from "../handler.js";

export const hook: Handler<Pick<HookOptions, "event" | "agent">> = async (ctx, args) => {
  const answer = await runHook(ctx, { ...args, ...ctx.fromHost() });
  return { data: {}, text: () => (answer ? [JSON.stringify(answer)] : []) };
};
