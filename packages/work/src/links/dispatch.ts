import type { Gate } from "@peaks/gates";
import type { Request } from "@peaks/requests";
import { dispatchFolder } from "@peaks/requests";
import type { Context } from "@peaks/runtime-fs";
import { exists } from "@peaks/runtime-fs";
import type { Link } from "@peaks/workflow";

async function settle(ctx: Context, request: Request, gate: Gate): Promise<undefined> {
  if (!exists(ctx.root, dispatchFolder(request.session))) return;
  await (await import("../dispatch/status.js")).settleDispatches(ctx, request, gate);
}

/** A passed gate has seen what its step's sub-agents wrote, so they need not report. */
export const dispatchLink: Link = {
  passed: (ctx, { request, gate }) => settle(ctx, request, gate),
  ended: (ctx, { request }) => settle(ctx, request, "close"),
};
