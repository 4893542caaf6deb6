import { PeaksError } from "@peaks/runtime-fs";
import type { Memo } from "@peaks/runtime-fs/cache";
import { commandLine } from "@peaks/text";
import { parseWdId } from "./format/ids.js";
import type { Fault } from "./graph/analyze.js";
import type { Charter } from "./group.js";
import { readCharter, readDefinitions } from "./group.js";
import { knownHeaders } from "./headers.js";
import type { Blocker } from "./outside.js";
import { checkFiles, checkGroup } from "./outside.js";
import type { Place } from "./place.js";
import type { Wd } from "./readiness.js";
import { computeReadiness, isWaiting } from "./readiness.js";

/** A group as its files stand. */
export interface Group extends Place, Charter {
  wds: Wd[];
  faults: Fault[];
  externalBlockers: Blocker[];
  warnings: string[];
  /** The parsed frontmatter of its files, which is saved whenever `_readiness.json` is. */
  headers: Memo<unknown>;
}

const MAX_WARNINGS = 3;

async function externalBlockers({ root, dir }: Place, charter: Charter): Promise<Blocker[]> {
  const { damage, externalDeps } = charter;
  if (damage) return [{ type: "file", ref: `${dir}/work.md`, reason: damage.message }];
  const blockers: Blocker[] = [];
  for (const dependency of externalDeps) {
    const unmet = await checkGroup(root, dependency);
    if (unmet) blockers.push({ ...dependency, ...unmet, external: true });
  }
  return blockers;
}

/** Reads a group and computes its readiness. It reads every file, and writes none. */
export async function readGroup(place: Place): Promise<Group> {
  const { root, slug, dir } = place;
  const headers = knownHeaders(place);
  const charter = await readCharter(place, headers);
  const { definitions, warnings } = await readDefinitions(place, headers);
  const wanted = definitions.filter(isWaiting).flatMap(({ deps }) => deps);
  const outside = {
    files: await checkFiles(
      root,
      wanted.filter(({ type }) => type !== "wd"),
    ),
    groups: await externalBlockers(place, charter),
  };
  if (charter.damage) warnings.unshift(charter.damage.message);
  return {
    ...{ root, slug, dir, ...charter },
    ...computeReadiness(definitions, outside),
    externalBlockers: outside.groups,
    warnings,
    headers,
  };
}

/** A group's first few warnings, for output that has to stay short. */
export function someWarnings({ slug, warnings }: Group): string[] {
  if (warnings.length <= MAX_WARNINGS) return warnings;
  const rest = `\`${workCommand("validate", slug)}\` lists ${warnings.length - 2} more.`;
  return [...warnings.slice(0, 2), rest];
}

/** A `peaks work …` command line. */
export function workCommand(...words: (string | false | undefined)[]): string {
  return commandLine("peaks", "work", ...words);
}

/** The one sound WD with this id. */
export function requireWd({ slug, wds }: Group, typed: string): Wd {
  const id = parseWdId(typed);
  const [wd, twin] = wds.filter((each) => each.id === id);
  if (!wd) {
    throw new PeaksError("WD_NOT_FOUND", `Group ${slug} has no ${id}.`, {
      nextActions: [workCommand("status", slug)],
    });
  }
  if (twin) {
    throw new PeaksError("INVALID_GROUP", `${wd.path} and ${twin.path} both have the id ${id}.`, {
      nextActions: [workCommand("validate", slug)],
    });
  }
  if (wd.damage) throw wd.damage;
  return wd;
}
