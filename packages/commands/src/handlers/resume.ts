import type { ResumeQuery } from "@peaks/resume";
import { projectBriefing, resumeProject } from "@peaks/work";
import type { CliContext, Reply } from "../handler.js";
import { reply } from "../handler.js";
import { warningLines } from "../text.js";

type Args = ResumeQuery & { accept: boolean; list: boolean; mode?: string };

export async function resume(ctx: CliContext, args: Args): Promise<Reply> {
  if (args.accept) return (await import("./accept.js")).accept(ctx, args);
  if (args.list) return (await import("./checkpoint-list.js")).list(ctx, args);
  const report = await resumeProject(ctx, args);
  const { warnings = [], nextActions = [] } = report;
  const footer = (): number => warnings.flatMap(warningLines).length + nextActions.length;
  return reply(report, (data) => projectBriefing(data, ctx.now(), 29 - footer()));
}
