import type { Request } from "@peaks/requests";
import type { Link } from "@peaks/workflow";

/** The link's own code, loaded only for a request that is named after a work definition. */
const definition = ({ id }: Request): Promise<Link> | undefined =>
  id.includes("--wd-") ? import("./work-definition.js") : undefined;

/** Moves a work definition along with its request. */
export const workLink: Link = {
  problems: async (ctx, subject) =>
    (await definition(subject.request))?.problems?.(ctx, subject) ?? [],
  guide: async (ctx, subject) => (await definition(subject.request))?.guide?.(ctx, subject),
  passed: async (ctx, subject) => (await definition(subject.request))?.passed?.(ctx, subject),
  ended: async (ctx, subject) => (await definition(subject.request))?.ended?.(ctx, subject),
};
