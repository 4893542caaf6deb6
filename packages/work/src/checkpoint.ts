import { PeaksError, parseData, readText } from "@peaks/runtime-fs";
import * as v from "valibot";
import { wdIdOf } from "./format/ids.js";
import { timestamp } from "./format/lifecycle.js";
import { isBlank, listOf, parseHeader, yamlText } from "./format/yaml.js";
import type { Place } from "./place.js";

/** The record of a decomposition that has not finished. */
export interface Checkpoint {
  path: string;
  phase?: string;
  phaseA?: string;
  phaseB?: string;
  /** The ids being added. */
  targets: string[];
  /** The draft that peaks was writing out. The kit's checkpoints have none. */
  draft?: string;
  damage?: PeaksError;
}

const text = v.pipe(
  v.optional(v.string()),
  v.transform((value) => (isBlank(value) ? undefined : value)),
);

const Header = v.object({
  phase: text,
  phase_a_complete_at: text,
  phase_b_complete_at: text,
  phase_a_target_wds: listOf(v.string()),
  draft: text,
});

export function checkpointPath({ dir }: Place): string {
  return `${dir}/_decompose-progress.md`;
}

export async function readCheckpoint(place: Place): Promise<Checkpoint | undefined> {
  const path = checkpointPath(place);
  try {
    const content = readText(place.root, path);
    if (content === undefined) return undefined;
    const header = parseData(path, Header, (await parseHeader(path, content)).header);
    const targets = header.phase_a_target_wds.flatMap((item) => item.split(/[\s,]+/));
    return {
      path,
      phase: header.phase,
      phaseA: header.phase_a_complete_at,
      phaseB: header.phase_b_complete_at,
      targets: targets.flatMap((id) => wdIdOf(id) ?? []),
      draft: header.draft,
    };
  } catch (damage) {
    if (damage instanceof PeaksError) return { path, targets: [], damage };
    throw damage;
  }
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
