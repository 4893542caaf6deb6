import type { Gate } from "@peaks/gates";
import { dispatchFolder, type Request } from "@peaks/requests";
import { type Context, exists } from "@peaks/runtime-fs";
import type { Link } from "./link.js";

async function settle(ctx: Context, request: Request, gate: Gate): Promise<undefined> {
  if (!exists(ctx.root, dispatchFolder(request.session))) return;
  await (await import("./dispatch-records.js")).settleDispatches(ctx, request, gate);
}

/** A passed gate has seen what its step's sub-agents wrote, so they need not report. */
export const dispatch: Link = {
  passed: (ctx, { request, gate }) => settle(ctx, request, gate),
  ended: (ctx, { request }) => settle(ctx, request, "close"),
};
