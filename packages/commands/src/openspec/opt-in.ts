import type { OptInChoice } from "@peaks/openspec";
import { optIn } from "@peaks/openspec";
import type { Context } from "@peaks/runtime-fs";
import type { Reply } from "../command.js";
import { reply, usageError } from "../command.js";

const choices: OptInChoice[] = ["enable", "skip", "never"];

export async function choose(ctx: Context, args: Record<OptInChoice, boolean>): Promise<Reply> {
  const [choice, other] = choices.filter((name) => args[name]);
  if (other) throw usageError("Give one of --enable, --skip and --never.", "openspec opt-in");
  return reply(await optIn(ctx, choice), ({ enabled, ask }) => {
    if (ask) return [choice ? "Skipped for this time." : "Should this project use OpenSpec?"];
    return [`This project ${enabled === false ? "does not use" : "uses"} OpenSpec.`];
  });
}
