import type { Context, Report } from "@peaks/runtime-fs";
import { editText, exists, writeText } from "@peaks/runtime-fs";
import type { Readiness } from "./cache.js";
import { readinessOf, writeCache } from "./cache.js";
import { manifestPath, withTable } from "./manifest.js";
import type { Place } from "./place.js";
import { requireGroup, withGroupLock } from "./place.js";
import type { Group } from "./read.js";
import { readGroup, someWarnings } from "./read.js";

/** Rewrites a group's derived files: the cache and the manifest's table. The caller holds the lock. */
export async function resolveLocked(ctx: Context, place: Place): Promise<Group> {
  const group = await readGroup(place);
  editText(place.root, manifestPath(place), (text) =>
    text === undefined ? undefined : withTable(text, group.wds),
  );
  writeCache(group, ctx.now());
  return group;
}

export function ensureManifest(place: Place): void {
  const path = manifestPath(place);
  if (!exists(place.root, path)) writeText(place.root, path, `# Work group ${place.slug}\n`);
}

function statusReport(group: Group): Report<Readiness> {
  return { data: readinessOf(group), warnings: someWarnings(group) };
}

/** Every WD's computed status. Writes nothing. */
export async function groupStatus(ctx: Context, slug: string): Promise<Report<Readiness>> {
  return statusReport(await readGroup(requireGroup(ctx.root, slug)));
}

/** `groupStatus`, which also rewrites the cache and the manifest's table. */
export function resolveGroup(ctx: Context, slug: string): Promise<Report<Readiness>> {
  const place = requireGroup(ctx.root, slug);
  return withGroupLock(place, async () => {
    ensureManifest(place);
    return statusReport(await resolveLocked(ctx, place));
  });
}
