import type { Context } from "@peaks/runtime-fs";
import { claimHolders, type Holder } from "@peaks/sync";
import type { Place } from "./place.js";

/** The other clone that has a WD now, as far as this one knows. */
export function rivalsFor(ctx: Context, place: Place): (id: string) => Holder | undefined {
  const holders = claimHolders(ctx, place);
  return (id) => (holders.get(id)?.isRival ? holders.get(id) : undefined);
}
