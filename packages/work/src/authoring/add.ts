import type { Context, Report } from "@peaks/runtime-fs";
import { writeText } from "@peaks/runtime-fs";
import type { NewDefinition } from "../format/definition.js";
import { definitionText } from "../format/definition.js";
import type { Place } from "../place.js";
import { requireGroup, withGroupLock } from "../place.js";
import { readGroup, workCommand } from "../read.js";
import { ensureManifest, resolveLocked } from "../resolve.js";
import type { Draft } from "./draft.js";
import { placeDrafts } from "./draft.js";
import { recordIds, usedIds } from "./used-ids.js";

export function definitionPath({ dir }: Place, id: string): string {
  return `${dir}/${id}.md`;
}

export function writeDefinitions(place: Place, wds: readonly NewDefinition[]): void {
  for (const wd of wds) {
    writeText(place.root, definitionPath(place, wd.id), definitionText(place.slug, wd));
  }
}

/** Adds one WD, under an id that the group has never used. */
export function addWd(
  ctx: Context,
  slug: string,
  draft: Draft,
): Promise<Report<{ group: string; id: string; path: string }>> {
  const place = requireGroup(ctx.root, slug);
  return withGroupLock(place, async () => {
    const group = await readGroup(place);
    const wds = placeDrafts(group, usedIds(group), [draft]);
    const id = wds[0]?.id ?? "";
    recordIds(place, [id]);
    writeDefinitions(place, wds);
    ensureManifest(place);
    await resolveLocked(ctx, place);
    return {
      data: { group: slug, id, path: definitionPath(place, id) },
      nextActions: [workCommand("resume", slug)],
    };
  });
}
