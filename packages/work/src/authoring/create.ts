import type { Context, Report } from "@peaks/runtime-fs";
import {
  exists,
  layout,
  listFolders,
  mainCheckout,
  PeaksError,
  parseId,
  refuseCaseClash,
  writeText,
} from "@peaks/runtime-fs";
import { oneLine, redact, slugify } from "@peaks/text";
import { prose } from "../format/definition.js";
import { yamlText } from "../format/yaml.js";
import { definitionFiles } from "../group.js";
import { listGroups, placeOf, withGroupLock } from "../place.js";
import { workCommand } from "../read.js";
import { ensureManifest, resolveLocked } from "../resolve.js";

/** A WD's request is named `<group>--wd-NN`, and that has to be a valid id too. */
const MAX_SLUG_LENGTH = 88;

const machineLocal = [
  "_readiness.json",
  "_decompose-progress.md",
  "_dispatch-*.json",
  ".orchestrator/",
  ".*.lock",
];

function chooseSlug(root: string, goal: string, given: string | undefined): string {
  const slug = given ?? slugify(goal);
  if (slug === "")
    throw new PeaksError("INVALID_ID", "The goal has no words to name the group by. Give --slug.");
  if ([...parseId(slug, "group")].length > MAX_SLUG_LENGTH) {
    throw new PeaksError("INVALID_ID", `A group's name has at most ${MAX_SLUG_LENGTH} letters.`);
  }
  const groups = listGroups(root).map((place) => place.slug);
  refuseCaseClash(slug, [...groups, ...listFolders(root, `${layout.work}/_archive`)]);
  return slug;
}

/** Makes a group with no WDs yet. */
export async function createGroup(
  ctx: Context,
  options: { goal: string; slug?: string },
): Promise<Report<{ group: string; goal: string; path: string }>> {
  const goal = oneLine(redact(options.goal));
  const slug = chooseSlug(ctx.root, goal, options.slug);
  const main = mainCheckout(ctx.root);
  const place = placeOf(exists(main, `${layout.work}/${slug}`) ? main : ctx.root, slug);
  const { root, dir } = place;
  await withGroupLock(place, async () => {
    if (exists(root, `${dir}/work.md`) || definitionFiles(place).length > 0) {
      throw new PeaksError(
        "GROUP_EXISTS",
        `Group ${slug} exists. Resume it, or give another --slug.`,
        {
          nextActions: [workCommand("resume", slug)],
        },
      );
    }
    if (!exists(root, `${dir}/.gitignore`)) {
      writeText(root, `${dir}/.gitignore`, `${machineLocal.join("\n")}\n`);
    }
    const created = ctx.now().toISOString().slice(0, 10);
    const header = [
      `group: ${yamlText(slug)}`,
      `goal: ${yamlText(goal)}`,
      "status: active",
      `created: ${created}`,
    ];
    ensureManifest(place);
    writeText(
      root,
      `${dir}/work.md`,
      `---\n${header.join("\n")}\n---\n\n## Goal\n\n${prose(goal)}\n`,
    );
    await resolveLocked(ctx, place);
  });
  return {
    data: { group: slug, goal, path: dir },
    nextActions: [workCommand("decompose", slug, "--template")],
  };
}
