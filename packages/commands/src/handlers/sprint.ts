import * as sprint from "@peaks/sprint";
import type { CliContext, Handler, Reply } from "../handler.js";
import { handler, reply, usageError } from "../handler.js";

type PauseArgs = { note?: string; commit: boolean; noCommit: boolean };
type ResumeArgs = sprint.ResumeOptions & { list: boolean; all: boolean; accept: boolean };

export async function pause(ctx: CliContext, args: PauseArgs): Promise<Reply> {
  if (args.commit && args.noCommit)
    throw usageError("Give --commit or --no-commit, not both.", "sprint pause");
  const commit = args.commit || args.noCommit ? args.commit : undefined;
  return reply(await sprint.pauseSprint(ctx, { note: args.note, commit }), (data) => [
    `Paused: ${data.path}`,
    ...data.commits.map((one) => `  committed ${one.commit.slice(0, 7)} in ${one.path}`),
  ]);
}

export async function resume(ctx: CliContext, args: ResumeArgs): Promise<Reply> {
  if (args.list)
    return reply(sprint.listSprintCheckpoints(ctx, args.all), sprint.describeCheckpoints);
  if (args.accept) {
    const accepted = await sprint.acceptSprint(ctx, args.checkpoint);
    return reply(accepted, ({ next }) => ["Resumed.", `next: ${next.command}`]);
  }
  const report = sprint.resumeSprint(ctx, args);
  return reply(report, () => sprint.describeSprint(report));
}

export const repair: Handler<object> = handler(sprint.repairSprint, ({ repaired, next }) => [
  repaired ? "Cleared the pause." : "Nothing to repair.",
  next && `next: ${next.command}`,
]);
