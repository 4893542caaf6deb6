import type { StopOptions } from "@peaks/playwright-pool";
import { stopServers } from "@peaks/playwright-pool";
import type { Context } from "@peaks/runtime-fs";
import type { Reply } from "../command.js";
import { reply, usageError } from "../command.js";

export async function stop(ctx: Context, args: StopOptions): Promise<Reply> {
  if (args.all && args.terminal) throw usageError("Give --terminal or --all.", "playwright stop");
  return reply(await stopServers(ctx, args), ({ stopped, cleared }) => [
    stopped.length === 0 && "No server was running.",
    ...stopped.map((id) => `Stopped ${id}.`),
    ...cleared.map((id) => `Cleared the record of ${id}, whose server had ended.`),
  ]);
}
