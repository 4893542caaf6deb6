import type { Context } from "@peaks/runtime-fs";
import { count, parseLines, section } from "@peaks/text";
import { stageOf, type WdStatus } from "./format/terms.js";
import { analyze, type Fault } from "./graph.js";
import { type Group, someWarnings, type Wd } from "./group.js";
import { type GroupReport, listGroups, requireGroup } from "./place.js";
import { readCharter, readGroup } from "./read.js";

export interface GroupFault extends Pick<Fault, "ids" | "message"> {
  kind: Fault["kind"] | "damaged";
}

const fileTypes = ["spec", "adr", "kb"];

/** Unknown groups and cycles among the groups that this one waits for. */
async function groupFaults({ root, slug, externalDeps }: Group): Promise<GroupFault[]> {
  if (externalDeps.length === 0) return [];
  const nodes = await Promise.all(
    listGroups(root).map(async (place) => ({
      id: place.slug,
      needs: (await readCharter(place)).externalDeps.map(({ ref }) => ref),
    })),
  );
  return analyze(nodes)
    .faults.filter(({ ids }) => ids.includes(slug))
    .map((fault) => ({ ...fault, message: `among groups, ${fault.message}` }));
}

function ownProblems({ id, deps, damage }: Wd): GroupFault[] {
  if (damage) return [{ kind: "damaged", ids: [id], message: damage.message }];
  return deps.flatMap(({ type, ref, state }): GroupFault | [] => {
    const isKnown = type === "wd" ? stageOf(state ?? "COMPLETE") : fileTypes.includes(type);
    const what = type === "wd" ? `state ${state}` : `type ${type}`;
    const message = `${id} depends on ${ref} with the unknown ${what}`;
    return isKnown ? [] : { kind: "unknown", ids: [id], message };
  });
}

function missingSections({ path, body, damage }: Wd): string[] {
  const lines = parseLines(body);
  return ["Summary", "Acceptance Criteria"]
    .filter((title) => !damage && !section(lines, title))
    .map((title) => `${path} has no "## ${title}" section.`);
}

/** Names each cycle, unknown reference, duplicate id and damaged file of a group. */
export async function validateGroup(
  ctx: Context,
  slug: string,
): GroupReport<{ valid: boolean; problems: GroupFault[] }> {
  const group = await readGroup(requireGroup(ctx.root, slug));
  const { wds, damage } = group;
  const files = (id?: string): string[] => wds.filter((wd) => wd.id === id).map(({ path }) => path);
  const problems: GroupFault[] = [
    ...(damage ? [{ kind: "damaged" as const, ids: [], message: damage.message }] : []),
    ...group.faults.map(({ kind, ids, message }) => ({
      kind,
      ids,
      message: kind === "duplicate" ? `${message}, in ${files(ids[0]).join(" and ")}` : message,
    })),
    ...wds.flatMap(ownProblems),
    ...(await groupFaults(group)),
  ];
  const named = new Set(problems.map(({ message }) => message));
  const remarks = [...group.warnings, ...wds.flatMap(missingSections)];
  const valid = problems.length === 0;
  const message = `Group ${slug} has ${count(problems.length, "problem")}.`;
  return {
    data: { group: slug, valid, problems },
    warnings: remarks.filter((each) => !named.has(each)),
    failure: valid ? undefined : { code: "INVALID_GROUP", message },
  };
}

const fills: Record<WdStatus, string> = {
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
  const label = ({ id, title, status }: Wd): string =>
    `${id}: ${title} (${status})`.replace(/["#&<>`%\\]/g, (mark) => `#${mark.charCodeAt(0)};`);
  const statuses = new Set(wds.map(({ status }) => status));
  return [
    "graph TD",
    ...wds.map((wd) => `${node(wd.id)}["${label(wd)}"]:::${wd.status}`),
    ...wds.flatMap(({ id, unblocks }) => unblocks.map((next) => `${node(id)} --> ${node(next)}`)),
    ...[...statuses].map((status) => `classDef ${status} fill:${fills[status]},color:#1f2328`),
  ].join("\n  ");
}

/** A group's dependency graph as a Mermaid flowchart. */
export async function drawGroup(ctx: Context, slug: string): GroupReport<{ mermaid: string }> {
  const group = await readGroup(requireGroup(ctx.root, slug));
  return { data: { group: slug, mermaid: mermaid(group) }, warnings: someWarnings(group) };
}
