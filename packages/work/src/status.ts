import type { Context, Report } from "@peaks/runtime-fs";
import { recordEnding } from "./claim.js";
import { someWarnings } from "./group.js";
import { readAsLanded } from "./landing/watch.js";
import { requireGroup, withGroupLock } from "./place.js";
import { ensureManifest, type Readiness, readinessOf, resolveLocked } from "./resolve.js";

/** Every WD's computed status. Writes nothing. */
export async function groupStatus(ctx: Context, slug: string): Promise<Report<Readiness>> {
  const { group } = await readAsLanded(ctx, requireGroup(ctx.root, slug));
  return { data: readinessOf(group), warnings: someWarnings(group) };
}

/** `groupStatus`, which also stores what has been merged by hand, and rewrites the cache and the manifest's table. */
export async function resolveGroup(ctx: Context, slug: string): Promise<Report<Readiness>> {
  const place = requireGroup(ctx.root, slug);
  for (const id of (await readAsLanded(ctx, place)).arrived)
    await recordEnding(ctx, place, id, "passed");
  return withGroupLock(place, async () => {
    ensureManifest(place);
    const group = await resolveLocked(ctx, place);
    return { data: readinessOf(group), warnings: someWarnings(group) };
  });
}
