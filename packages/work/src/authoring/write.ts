import type { Context, FileEdit } from "@peaks/runtime-fs";
import {
  editAll,
  exists,
  layout,
  makeFolder,
  PeaksError,
  relativePath,
  remove,
  writeText,
} from "@peaks/runtime-fs";
import { oneLine, redact, slugify } from "@peaks/text";
import { definitionText, type NewDefinition, prose } from "../format/definition.js";
import { idsOf, timestamp } from "../format/terms.js";
import { yamlText } from "../format/yaml.js";
import type { Group } from "../group.js";
import {
  type GroupReport,
  newPlace,
  type Place,
  requireGroup,
  withGroupLock,
  workCommand,
  workError,
} from "../place.js";
import { checkpointPath, definitionFiles, readDecomposeRecord, readGroup } from "../read.js";
import { ensureManifest, resolveLocked } from "../resolve.js";
import type { TeamOptions } from "../team.js";
import { type Draft, readDrafts } from "./draft.js";
import { placeDrafts, recordIds } from "./numbering.js";

function charterText(slug: string, goal: string, now: Date): string {
  const created = now.toISOString().slice(0, 10);
  const header = `group: ${yamlText(slug)}\ngoal: ${yamlText(goal)}\nstatus: active\ncreated: ${created}`;
  return `---\n${header}\n---\n\n## Goal\n\n${prose(goal)}\n`;
}

/** Makes a group with no WDs yet. */
export async function createGroup(
  ctx: Context,
  options: { goal: string; slug?: string },
): GroupReport<{ goal: string; path: string }> {
  const goal = oneLine(redact(options.goal));
  const slug = options.slug ?? slugify(goal);
  if (slug === "")
    throw new PeaksError("INVALID_ID", "The goal has no words to name the group by. Give --slug.");
  const place = newPlace(ctx.root, slug);
  const { root, dir } = place;
  await withGroupLock(place, async () => {
    if (exists(root, `${dir}/work.md`) || definitionFiles(place).length > 0) {
      const message = `Group ${slug} exists. Resume it, or give another --slug.`;
      throw workError("GROUP_EXISTS", message, "resume", slug);
    }
    // The list of WDs is drafted there.
    makeFolder(root, layout.runtime);
    ensureManifest(place);
    writeText(root, `${dir}/work.md`, charterText(slug, goal, ctx.now()));
    await resolveLocked(ctx, place);
  });
  return {
    data: { group: slug, goal, path: dir },
    nextActions: [workCommand("decompose", slug, "--template")],
  };
}

const definitionPath = ({ dir }: Place, id: string): string => `${dir}/${id}.md`;

/** The ids that an interrupted run of this same draft was writing, and that nobody has taken up. */
async function unfinishedIds(group: Group, draft: string): Promise<Set<string>> {
  const checkpoint = await readDecomposeRecord(group);
  const ids = new Set(checkpoint?.draft === draft ? checkpoint.phase_a_target_wds : []);
  return group.wds.some(({ id, stage }) => ids.has(id) && stage !== "DRAFT") ? new Set() : ids;
}

function definitionEdits(place: Place, wds: readonly NewDefinition[]): FileEdit[] {
  return wds.map((wd) => [definitionPath(place, wd.id), definitionText(place.slug, wd)]);
}

export function checkpointText(slug: string, ids: string[], draft: string, now: Date): string {
  return [
    "---",
    `group: ${yamlText(slug)}`,
    "phase: A",
    `phase_a_complete_at: ${timestamp(now)}`,
    "phase_b_complete_at: null",
    `phase_a_target_wds: [${ids.join(", ")}]`,
    `draft: ${yamlText(draft)}`,
    "---",
    "",
  ].join("\n");
}

/** Runs an edit under the group's lock, and reports what it gives. */
async function editGroup<Data>(
  place: Place,
  edit: (group: Group) => Promise<Data>,
): GroupReport<Data> {
  const data = await withGroupLock(place, async () => edit(await readGroup(place)));
  return { data: { group: place.slug, ...data }, nextActions: [workCommand("resume", place.slug)] };
}

/** Adds one WD, under an id that the group has never used. */
export function addWd(
  ctx: Context,
  slug: string,
  { alone, ...draft }: Draft & TeamOptions,
): GroupReport<{ id: string; path: string }> {
  return editGroup(requireGroup(ctx.root, slug), async (group) => {
    const { title, needs, acceptance, summary, type } = draft;
    const flags = Object.entries({ needs, acceptance, summary, type }).flatMap(
      ([flag, values = []]) => [values].flat().map((value) => `--${flag}=${value}`),
    );
    const retry = workCommand("add", slug, title, ...flags);
    const wds = await placeDrafts(ctx, group, [draft], { alone, retry });
    const id = wds[0]?.id ?? "";
    recordIds(group, [id]);
    editAll(group.root, group.dir, definitionEdits(group, wds), () => ensureManifest(group));
    await resolveLocked(ctx, group);
    return { id, path: definitionPath(group, id) };
  });
}

/** Writes the WDs of a YAML or JSON draft, all or none. An interrupted run is finished by another. */
export async function decompose(
  ctx: Context,
  slug: string,
  file: string,
  { alone }: TeamOptions = {},
): GroupReport<{ ids: string[] }> {
  const place = requireGroup(ctx.root, slug);
  const draft = relativePath(place.root, file);
  const { drafts, warnings } = await readDrafts(place.root, draft);
  const retry = workCommand("decompose", slug, "--from", file);
  const report = await editGroup(place, async (group) => {
    const redone = await unfinishedIds(group, draft);
    const wds = await placeDrafts(ctx, group, drafts, { alone, retry }, redone);
    const ids = idsOf(wds);
    const checkpoint: FileEdit = [
      checkpointPath(place),
      checkpointText(slug, ids, draft, ctx.now()),
    ];
    editAll(place.root, place.dir, [checkpoint, ...definitionEdits(place, wds)], () => {
      ensureManifest(place);
      recordIds(place, ids);
    });
    for (const id of redone) if (!ids.includes(id)) remove(place.root, definitionPath(place, id));
    await resolveLocked(ctx, place);
    remove(place.root, checkpointPath(place));
    return { ids };
  });
  return { ...report, warnings };
}

/** Deletes the decompose checkpoint, and the manifest's rows that have no WD. No WD is touched. */
export function discardCheckpoint(ctx: Context, slug: string): GroupReport<{ discarded: boolean }> {
  return editGroup(requireGroup(ctx.root, slug), async (group) => {
    const discarded = exists(group.root, checkpointPath(group));
    await resolveLocked(ctx, group);
    remove(group.root, checkpointPath(group));
    return { discarded };
  });
}
