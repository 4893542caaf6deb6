import type { Context } from "@peaks/runtime-fs";
import { describeSession } from "@peaks/session";
import { type Reply, reply } from "../../shell/command.js";

export function info(ctx: Context, args: { sessionId?: string }): Reply {
  return reply(describeSession(ctx, args.sessionId), (data) => [
    data.sessionId,
    `  folder  ${data.sessionRoot}`,
    data.mode && `  mode    ${data.mode}`,
  ]);
}
