import { type Context, readConfig } from "@peaks/runtime-fs";
import type { Addition, Link } from "@peaks/workflow";

async function tellTeam(ctx: Context): Promise<Addition | undefined> {
  if (!readConfig(ctx.root).sync) return undefined;
  return { warnings: await (await import("./sync.js")).syncIfShared(ctx) };
}

/** Brings a resumed request's code and, with `sync` on, tells the team of each pause and close. */
export const syncLink: Link = {
  async accepted(ctx, subject) {
    const { obstacle } = subject.code;
    if (!obstacle || !("by" in obstacle) || obstacle.committedOn) return undefined;
    return (await import("./requests/accept.js")).acceptCode(ctx, subject);
  },
  paused: tellTeam,
  ended: tellTeam,
};
