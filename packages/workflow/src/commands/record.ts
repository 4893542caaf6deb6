import type { Tree } from "@peaks/git";
import { openRequests, type RequestRef, type Subject } from "@peaks/requests";
import type { Context } from "@peaks/runtime-fs";
import type { Session } from "@peaks/session";
import { amend } from "../apply.js";
import { followUp } from "../links.js";
import { load } from "../load.js";

/** Records the code and the documents of a request as they stand, and brings its safety copy up to date. */
export async function record(ctx: Context, ref: RequestRef, tree?: Tree): Promise<Subject> {
  return amend(ctx, await load(ctx, ref, tree), { to: "look" });
}

/** `record` for each open request of a session. One that cannot be read is passed over. */
export async function recordSession(ctx: Context, session: Session): Promise<void> {
  for (const summary of openRequests(ctx.root, [session]))
    await followUp(async () => void (await record(ctx, summary)));
}
