import { briefing, type ResumeQuery, resumeReport } from "@peaks/resume";
import type { Context } from "@peaks/runtime-fs";
import { type Reply, reply } from "../../shell/command.js";
import { warningLines } from "../../shell/text.js";

export async function resume(
  ctx: Context,
  args: ResumeQuery & { accept: boolean; list: boolean; mode?: string },
): Promise<Reply> {
  if (args.accept) return (await import("./accept.js")).accept(ctx, args);
  if (args.list) return (await import("./checkpoint-list.js")).list(ctx, args);
  const report = await resumeReport(ctx, args);
  const { warnings = [], nextActions = [] } = report;
  const footer = (): number => warnings.flatMap(warningLines).length + nextActions.length;
  return reply(report, (data) => briefing(data, ctx.now(), 29 - footer()));
}
