import { PeaksError, parseData, readText } from "@peaks/runtime-fs";
import * as v from "valibot";
import { timestamp, wdIdOf } from "./format/terms.js";
import { isBlank, listOf, parseHeader, yamlText } from "./format/yaml.js";
import type { Place } from "./place.js";

const text = v.pipe(
  v.optional(v.string()),
  v.transform((value) => (isBlank(value) ? undefined : value)),
);

const Header = v.object({
  phase: text,
  phase_a_complete_at: text,
  phase_b_complete_at: text,
  /** The ids being added. */
  phase_a_target_wds: v.pipe(
    listOf(v.string()),
    v.transform((items) => items.flatMap((item) => item.split(/[\s,]+/))),
    v.transform((words) => words.flatMap((word) => wdIdOf(word) ?? [])),
  ),
  /** The draft that peaks was writing out. The kit's checkpoints have none. */
  draft: text,
});

/** The record of a decomposition that has not finished. */
export type DecomposeRecord = Partial<v.InferOutput<typeof Header>> & { damage?: PeaksError };

export function checkpointPath({ dir }: Place): string {
  return `${dir}/_decompose-progress.md`;
}

export async function readDecomposeRecord(place: Place): Promise<DecomposeRecord | undefined> {
  const path = checkpointPath(place);
  try {
    const content = readText(place.root, path);
    if (content === undefined) return undefined;
    return parseData(path, Header, (await parseHeader(path, content)).header);
  } catch (damage) {
    if (damage instanceof PeaksError) return { damage };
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
