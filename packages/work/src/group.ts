import { listFiles, PeaksError, parseData, readText } from "@peaks/runtime-fs";
import type { Memo } from "@peaks/runtime-fs/cache";
import { oneLine, parseLines, section } from "@peaks/text";
import * as v from "valibot";
import type { Definition } from "./format/definition.js";
import { readDefinition } from "./format/definition.js";
import { Dependency } from "./format/dependency.js";
import { byId } from "./format/ids.js";
import { stageOf } from "./format/lifecycle.js";
import { listOf, parseHeader } from "./format/yaml.js";
import type { Place } from "./place.js";

/** What `work.md` says. */
export interface Charter {
  goal: string;
  externalDeps: Dependency[];
  /** Why the file cannot be understood. What the group waits for is then unknown. */
  damage?: PeaksError;
}

const Header = v.object({ goal: v.optional(v.string(), ""), external_deps: listOf(Dependency) });

export async function readCharter({ root, dir }: Place, known?: Memo<unknown>): Promise<Charter> {
  const path = `${dir}/work.md`;
  try {
    const { header, body } = await parseHeader(path, readText(root, path) ?? "", known);
    const { goal, external_deps } = parseData(path, Header, header);
    const lines = goal ? [{ text: goal }] : (section(parseLines(body), "goal") ?? []);
    return { goal: oneLine(lines.map(({ text }) => text).join(" ")), externalDeps: external_deps };
  } catch (damage) {
    if (damage instanceof PeaksError) return { goal: "", externalDeps: [], damage };
    throw damage;
  }
}

/** The paths of a group's `WD-*.md` files. */
export function definitionFiles({ root, dir }: Place): string[] {
  return listFiles(root, dir)
    .filter((name) => /^WD-.*\.md$/i.test(name))
    .map((name) => `${dir}/${name}`);
}

function oddity({ path, stored, damage }: Definition): string | undefined {
  if (damage) return damage.message;
  if (stageOf(stored) || /^(|READY|BLOCKED)$/.test(stored)) return undefined;
  return `${path} has the unknown status ${stored}, which counts as DRAFT.`;
}

/** A group's WDs in order of id, and what was odd about their files. */
export async function readDefinitions(
  place: Place,
  known: Memo<unknown>,
): Promise<{ definitions: Definition[]; warnings: string[] }> {
  const definitions: Definition[] = [];
  const warnings: string[] = [];
  for (const path of definitionFiles(place)) {
    const definition = await readDefinition(place.root, path, known);
    const warning = definition ? oddity(definition) : `${path} has no id, and is skipped.`;
    if (definition) definitions.push(definition);
    if (warning) warnings.push(warning);
  }
  return { definitions: definitions.sort(byId), warnings };
}
