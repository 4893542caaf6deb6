import type { Context } from "@peaks/runtime-fs";
import { acceptResume } from "@peaks/workflow";
import type { Reply } from "../command.js";
import { reply } from "../command.js";
import { stepText } from "./step-text.js";

export async function accept(
  ctx: Context,
  args: Parameters<typeof acceptResume>[1],
): Promise<Reply> {
  return reply(await acceptResume(ctx, args), (data) => (data.step ? stepText(data) : []));
}
