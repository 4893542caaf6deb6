import type { Context, Report } from "@peaks/runtime-fs";
import { exists, readText, relativePath, remove, writeText } from "@peaks/runtime-fs";
import { checkpointPath, checkpointText, readCheckpoint } from "../checkpoint.js";
import type { Place } from "../place.js";
import { requireGroup, withGroupLock } from "../place.js";
import type { Group } from "../read.js";
import { readGroup, workCommand } from "../read.js";
import { ensureManifest, resolveLocked } from "../resolve.js";
import { definitionPath, writeDefinitions } from "./add.js";
import { placeDrafts, readDrafts } from "./draft.js";
import { recordIds, usedIds } from "./used-ids.js";

/** The ids that an interrupted run of this same draft was writing, and that nobody has taken up. */
async function unfinishedIds(group: Group, draft: string): Promise<Set<string>> {
  const checkpoint = await readCheckpoint(group);
  const ids = new Set(checkpoint?.draft === draft ? checkpoint.targets : []);
  return group.wds.some(({ id, stage }) => ids.has(id) && stage !== "DRAFT") ? new Set() : ids;
}

/** Runs `write` under the checkpoint. If it fails, the files of these ids that it made go again. */
function underCheckpoint(place: Place, text: string, ids: string[], write: () => void): void {
  const { root } = place;
  const path = checkpointPath(place);
  const earlier = readText(root, path);
  const fresh = ids.map((id) => definitionPath(place, id)).filter((file) => !exists(root, file));
  writeText(root, path, text);
  try {
    write();
  } catch (error) {
    for (const file of fresh) remove(root, file);
    if (earlier === undefined) remove(root, path);
    else writeText(root, path, earlier);
    throw error;
  }
}

/** Writes the WDs of a YAML or JSON draft, all or none. An interrupted run is finished by another. */
export async function decompose(
  ctx: Context,
  slug: string,
  file: string,
): Promise<Report<{ group: string; ids: string[] }>> {
  const place = requireGroup(ctx.root, slug);
  const draft = relativePath(place.root, file);
  const { drafts, warnings } = await readDrafts(place.root, draft);
  return withGroupLock(place, async () => {
    const group = await readGroup(place);
    const redone = await unfinishedIds(group, draft);
    const kept = { ...group, wds: group.wds.filter(({ id }) => !redone.has(id)) };
    const used = new Set([...usedIds(kept)].filter((id) => !redone.has(id)));
    const wds = placeDrafts(kept, used, drafts);
    const ids = wds.map(({ id }) => id);
    underCheckpoint(place, checkpointText(slug, ids, draft, ctx.now()), ids, () => {
      writeDefinitions(place, wds);
      ensureManifest(place);
      recordIds(place, ids);
    });
    for (const id of redone) if (!ids.includes(id)) remove(place.root, definitionPath(place, id));
    await resolveLocked(ctx, place);
    remove(place.root, checkpointPath(place));
    return { data: { group: slug, ids }, warnings, nextActions: [workCommand("resume", slug)] };
  });
}

/** Deletes the decompose checkpoint, and the manifest's rows that have no WD. No WD is touched. */
export function discardCheckpoint(
  ctx: Context,
  slug: string,
): Promise<Report<{ group: string; discarded: boolean }>> {
  const place = requireGroup(ctx.root, slug);
  return withGroupLock(place, async () => {
    const discarded = exists(place.root, checkpointPath(place));
    await resolveLocked(ctx, place);
    remove(place.root, checkpointPath(place));
    return { data: { group: slug, discarded }, nextActions: [workCommand("resume", slug)] };
  });
}
