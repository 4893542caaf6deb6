import type { Context } from "@peaks/runtime-fs";
import type { ResumeOptions } from "@peaks/sprint";
import {
  acceptSprint,
  describeCheckpoints,
  describeSprint,
  listSprintCheckpoints,
  pauseSprint,
  repairSprint,
  resumeSprint,
} from "@peaks/sprint";
import type { Reply } from "../handler.js";
import { handler, reply, usageError } from "../handler.js";

export async function pause(
  ctx: Context,
  args: { note?: string; commit: boolean; noCommit: boolean },
): Promise<Reply> {
  if (args.commit && args.noCommit) {
    throw usageError("Give --commit or --no-commit, not both.", "sprint pause");
  }
  const commit = args.commit || args.noCommit ? args.commit : undefined;
  return reply(await pauseSprint(ctx, { note: args.note, commit }), (data) => [
    `Paused: ${data.path}`,
    ...data.commits.map((one) => `  committed ${one.commit.slice(0, 7)} in ${one.path}`),
  ]);
}

export async function resume(
  ctx: Context,
  args: ResumeOptions & { list: boolean; all: boolean; accept: boolean },
): Promise<Reply> {
  if (args.list) return reply(listSprintCheckpoints(ctx, args.all), describeCheckpoints);
  if (args.accept) {
    return reply(await acceptSprint(ctx, args.checkpoint), ({ next }) => [
      "Resumed.",
      `next: ${next.command}`,
    ]);
  }
  const report = resumeSprint(ctx, args);
  return reply(report, () => describeSprint(report));
}

export const repair = handler(repairSprint, ({ repaired, next }) => [
  repaired ? "Cleared the pause." : "Nothing to repair.",
  next && `next: ${next.command}`,
]);
