import type { ResumeQuery } from "@peaks/resume";
import { listCheckpoints } from "@peaks/session";
import { projectBriefing, resumeProject } from "@peaks/work";
import { type CliContext, handler, type Reply, reply } from "../handler.js";
import { aligned, more, warningLines } from "../text.js";

type Args = ResumeQuery & { accept: boolean; list: boolean; mode?: string; restoreCode?: boolean };

const list = handler(listCheckpoints, (data) => [
  data.checkpoints.length === 0 && "No checkpoints.",
  ...aligned(data.checkpoints, ({ path, reason, requestId, step, note }) => [
    path.slice(path.lastIndexOf("/") + 1),
    reason,
    [requestId, step].filter(Boolean).join(" at "),
    note.replace(/\s+/g, " "),
  ]),
  more(data.omitted),
]);

export async function resume(ctx: CliContext, args: Args): Promise<Reply> {
  if (args.accept) return (await import("./accept.js")).accept(ctx, args);
  if (args.list) return list(ctx, args);
  const report = await resumeProject(ctx, args);
  const { warnings = [], nextActions = [] } = report;
  const footer = (): number => warnings.flatMap(warningLines).length + nextActions.length;
  return reply(report, (data) => projectBriefing(data, ctx.now(), 29 - footer()));
}
