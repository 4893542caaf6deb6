import {
  caught,
  exists,
  layout,
  listFiles,
  orAbsent,
  type PeaksError,
  parseData,
  readJson,
  readListed,
  readText,
} from "@peaks/runtime-fs";
import { Memo, readCache, seal, unseal, writeCache } from "@peaks/runtime-fs/cache";
import { isId, oneLine, parseLines, section } from "@peaks/text";
import * as v from "valibot";
import { type Definition, Dependency, parseDefinition } from "./format/definition.js";
import { byId, type Stage, stageOf, wdIdOf } from "./format/terms.js";
import { isBlank, listOf, parseHeader } from "./format/yaml.js";
import type { Blocker, Charter, Group, Unmet } from "./group.js";
import { computeReadiness, isWaiting } from "./group.js";
import { checkFiles } from "./outside.js";
import { listGroups, type Place, placeOf } from "./place.js";

export const READINESS_FILE = "_readiness.json";

/** A larger cache could take `_readiness.json` past the size limit for a document. */
const MAX_EMBEDDED_BYTES = 1_000_000;

const Embedded = v.object({ peaks_headers: v.string() });
const cacheName = ({ slug }: Place): string => `work-${slug}.v1`;

/**
 * Parsing is most of the time that a large group takes to read. This is the frontmatter that
 * earlier calls parsed: from the cache folder, else from `_readiness.json`.
 */
function knownHeaders(place: Place): Memo<unknown> {
  const [{ root, dir }, name] = [place, cacheName(place)];
  if (exists(root, layout.cache)) return new Memo(v.unknown(), readCache(root, name));
  const sealed =
    orAbsent(() => readJson(root, `${dir}/${READINESS_FILE}`, Embedded))?.peaks_headers ?? "";
  return new Memo(v.unknown(), unseal(name, Buffer.from(sealed)));
}

/** Saves to the cache folder. Where there is none, gives the text for `_readiness.json` to carry. */
export function saveHeaders(place: Place, headers: Memo<unknown>): string | undefined {
  if (exists(place.root, layout.cache)) {
    if (headers.changed) writeCache(place.root, cacheName(place), headers.toBuffer());
    return undefined;
  }
  const sealed = seal(cacheName(place), headers.toBuffer());
  return sealed.length <= MAX_EMBEDDED_BYTES ? sealed.toString() : undefined;
}

const CharterHeader = v.object({
  goal: v.optional(v.string(), ""),
  external_deps: listOf(Dependency),
});

export async function readCharter({ root, dir }: Place, known?: Memo<unknown>): Promise<Charter> {
  const path = `${dir}/work.md`;
  try {
    const { header, body } = await parseHeader(path, readText(root, path) ?? "", known);
    const { goal, external_deps } = parseData(path, CharterHeader, header);
    const lines = goal ? [{ text: goal }] : (section(parseLines(body), "goal") ?? []);
    return { goal: oneLine(lines.map(({ text }) => text).join(" ")), externalDeps: external_deps };
  } catch (error) {
    return { goal: "", externalDeps: [], damage: caught(error) };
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

/** A damaged file still counts, under the id in its name, so that its group stays open. */
function damagedDefinition(path: string, damage: PeaksError): Definition {
  const name = path.slice(path.lastIndexOf("/") + 1, -".md".length);
  const id = wdIdOf(/^wd-\d+[a-z]?\b/i.exec(name)?.[0] ?? "") ?? name;
  const unknown = { stored: "", domains: [], deps: [], produces: [], body: "" };
  return { ...unknown, id, path, title: "(damaged)", stage: "DRAFT", damage };
}

/** A group's WDs in order of id. What is odd about their files is added to `warnings`. */
async function readDefinitions(place: Place, known: Memo<unknown>, warnings: string[] = []) {
  const read = async (path: string) =>
    parseDefinition(path, String(readListed(place.root, path) ?? ""), known);
  const definitions: Definition[] = [];
  for (const path of definitionFiles(place)) {
    const definition = await read(path).catch((error) => damagedDefinition(path, caught(error)));
    const warning = definition ? oddity(definition) : `${path} has no id, and is skipped.`;
    if (definition) definitions.push(definition);
    if (warning) warnings.push(warning);
  }
  return definitions.sort(byId);
}

/** Why a group's dependency on another group is unmet, if it is. */
async function checkGroup(root: string, { type, ref, state }: Dependency): Promise<Unmet> {
  if (type !== "group") return { reason: "only a group can be an external dependency" };
  if (stageOf(state ?? "COMPLETE") !== "COMPLETE") {
    return { reason: `a group can only be required to be COMPLETE, not ${state}` };
  }
  if (!isId(ref) || !exists(root, `${layout.work}/${ref}`)) return { reason: "no such group" };
  const place = placeOf(root, ref);
  const definitions = await readDefinitions(place, knownHeaders(place));
  const done = definitions.filter(({ stage }) => stage === "COMPLETE").length;
  if (done > 0 && done === definitions.length) return undefined;
  return { cause: "unfinished", reason: `${done} of ${definitions.length} WDs complete` };
}

/** Reads a group and computes its readiness, as if some WDs had these `stages`. It writes nothing. */
export async function readGroup(
  { root, slug }: Place,
  stages?: ReadonlyMap<string, Stage>,
): Promise<Group> {
  const place = placeOf(root, slug);
  const headers = knownHeaders(place);
  const charter = await readCharter(place, headers);
  const warnings = charter.damage ? [charter.damage.message] : [];
  const ref = `${place.dir}/work.md`;
  const external = warnings.map((reason): Blocker => ({ type: "file", ref, reason }));
  const definitions = await readDefinitions(place, headers, warnings);
  for (const definition of definitions)
    definition.stage = stages?.get(definition.id) ?? definition.stage;
  for (const dependency of charter.externalDeps) {
    const unmet = await checkGroup(root, dependency);
    if (unmet) external.push({ ...dependency, ...unmet, external: true });
  }
  const wanted = definitions.filter(isWaiting).flatMap(({ deps }) => deps);
  const files = await checkFiles(root, wanted);
  const readiness = computeReadiness(definitions, files, external);
  return { ...place, ...charter, ...readiness, warnings, headers };
}

/** Every group that a checkout can see. Writes nothing. */
export function readGroups(root: string): Promise<Group[]> {
  return Promise.all(listGroups(root).map((place) => readGroup(place)));
}

const text = v.pipe(
  v.optional(v.string()),
  v.transform((value) => (isBlank(value) ? undefined : value)),
);

const CheckpointHeader = v.object({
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
export type DecomposeRecord = Partial<v.InferOutput<typeof CheckpointHeader>> & {
  damage?: PeaksError;
};

export function checkpointPath({ dir }: Place): string {
  return `${dir}/_decompose-progress.md`;
}

export async function readDecomposeRecord(place: Place): Promise<DecomposeRecord | undefined> {
  const path = checkpointPath(place);
  try {
    const content = readText(place.root, path);
    if (content === undefined) return undefined;
    return parseData(path, CheckpointHeader, (await parseHeader(path, content)).header);
  } catch (error) {
    return { damage: caught(error) };
  }
}
