import type { Context, Report } from "@peaks/runtime-fs";
import type { Status } from "./format/lifecycle.js";
import { requireGroup } from "./place.js";
import type { Group } from "./read.js";
import { readGroup, someWarnings } from "./read.js";

const fills: Record<Status, string> = {
  READY: "#ddf4ff",
  BLOCKED: "#ffebe9",
  SPECIFYING: "#fff8c5",
  SPECIFIED: "#fbefff",
  IMPLEMENTING: "#ffd8b5",
  COMPLETE: "#dafbe1",
};

/** Each arrow runs from a WD to one that it unblocks. */
function mermaid({ wds }: Group): string {
  const node = (id: string): string => id.replace(/\W/g, "_");
  const label = (text: string): string =>
    text.replace(/["#&<>`%\\]/g, (mark) => `#${mark.charCodeAt(0)};`);
  const statuses = new Set(wds.map(({ status }) => status));
  return [
    "graph TD",
    ...wds.map(
      ({ id, title, status }) =>
        `${node(id)}["${label(`${id}: ${title} (${status})`)}"]:::${status}`,
    ),
    ...wds.flatMap(({ id, unblocks }) => unblocks.map((next) => `${node(id)} --> ${node(next)}`)),
    ...[...statuses].map((status) => `classDef ${status} fill:${fills[status]},color:#1f2328`),
  ].join("\n  ");
}

/** A group's dependency graph as a Mermaid flowchart. */
export async function drawGroup(
  ctx: Context,
  slug: string,
): Promise<Report<{ group: string; mermaid: string }>> {
  const group = await readGroup(requireGroup(ctx.root, slug));
  return { data: { group: slug, mermaid: mermaid(group) }, warnings: someWarnings(group) };
}
