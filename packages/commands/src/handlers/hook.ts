import type { HookOptions } from "@peaks/agents";
import { runHook } from "@peaks/agents";
import type { Handler } from "../handler.js";

type Args = Pick<HookOptions, "event" | "agent"> & { project?: string };

export const hook: Handler<Args> = async (ctx, args) => {
  const pinned = args.project !== undefined;
  const answer = await runHook(ctx, { ...args, input: ctx.input(), pinned });
  return { data: {}, text: () => (answer ? [JSON.stringify(answer)] : []) };
};
