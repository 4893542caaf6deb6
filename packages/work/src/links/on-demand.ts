import type { Gate } from "@peaks/gates";
import { dispatchFolder, type Request } from "@peaks/requests";
import { type Context, exists } from "@peaks/runtime-fs";
import type { Link } from "@peaks/workflow";

/** The link's own code, loaded only for a request that is named after a work definition. */
const definition = ({ id }: Pick<Request, "id">): Promise<Link> | undefined =>
  id.includes("--wd-") ? import("./work-definition.js") : undefined;

/** Moves a work definition along with its request. */
export const workLink: Link = {
  problems: async (ctx, subject) =>
    (await definition(subject.request))?.problems?.(ctx, subject) ?? [],
  guide: async (ctx, subject) => (await definition(subject.request))?.guide?.(ctx, subject),
  passed: async (ctx, subject) => (await definition(subject.request))?.passed?.(ctx, subject),
  accepting: async (ctx, request) => (await definition(request))?.accepting?.(ctx, request),
  accepted: async (ctx, subject) => (await definition(subject.request))?.accepted?.(ctx, subject),
  paused: async (ctx, id) => (await definition({ id: id ?? "" }))?.paused?.(ctx, id),
  ended: async (ctx, subject) => (await definition(subject.request))?.ended?.(ctx, subject),
};

async function settle(ctx: Context, request: Request, gate: Gate): Promise<undefined> {
  if (!exists(ctx.root, dispatchFolder(request.session))) return;
  await (await import("../dispatch/batch.js")).settleDispatches(ctx, request, gate);
}

/** A passed gate has seen what its step's sub-agents wrote, so they need not report. */
export const dispatchLink: Link = {
  passed: (ctx, { request, gate }) => settle(ctx, request, gate),
  ended: (ctx, { request }) => settle(ctx, request, "close"),
};
