import type { Context, Report } from "@peaks/runtime-fs";
import { count, parseLines, section } from "@peaks/text";
import { stageOf } from "./format/lifecycle.js";
import type { Fault } from "./graph/analyze.js";
import { analyze } from "./graph/analyze.js";
import { readCharter } from "./group.js";
import { fileTypes } from "./outside.js";
import { listGroups, requireGroup } from "./place.js";
import type { Group } from "./read.js";
import { readGroup } from "./read.js";
import type { Wd } from "./readiness.js";

export interface Problem {
  kind: Fault["kind"] | "damaged";
  ids: string[];
  message: string;
}

/** Unknown groups and cycles among the groups that this one waits for. */
async function groupFaults({ root, slug, externalDeps }: Group): Promise<Problem[]> {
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

function ownProblems({ id, deps, damage }: Wd): Problem[] {
  if (damage) return [{ kind: "damaged", ids: [id], message: damage.message }];
  return deps.flatMap(({ type, ref, state }): Problem | [] => {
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
): Promise<Report<{ group: string; valid: boolean; problems: Problem[] }>> {
  const group = await readGroup(requireGroup(ctx.root, slug));
  const { wds, damage } = group;
  const files = (id?: string): string[] => wds.filter((wd) => wd.id === id).map(({ path }) => path);
  const problems: Problem[] = [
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
  const valid = problems.length === 0;
  const message = `Group ${slug} has ${count(problems.length, "problem")}.`;
  return {
    data: { group: slug, valid, problems },
    warnings: [...group.warnings, ...wds.flatMap(missingSections)].filter(
      (each) => !named.has(each),
    ),
    failure: valid ? undefined : { code: "INVALID_GROUP", message },
  };
}
