import type { Context } from "@peaks/runtime-fs";
import { type Holder, claimHolders as holdersOf } from "@peaks/sync";
import type { Place } from "./place.js";

/** Who has each WD that is under way, by the last sync. It uses no network. */
export function claimHolders(
  ctx: Context,
  { root, slug }: Place,
): Map<string, Holder & { isOwn: boolean }> {
  return holdersOf({ ...ctx, root }, slug);
}

/** The other clone that has a WD now, as far as this one knows. */
export function rivalsFor(ctx: Context, place: Place): (id: string) => Holder | undefined {
  const holders = claimHolders(ctx, place);
  return (id) => {
    const holder = holders.get(id);
    const isLive = holder && Date.parse(holder.until) > ctx.now().getTime();
    return isLive && !holder.isOwn ? holder : undefined;
  };
}
