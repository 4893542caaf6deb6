import {
  attempt,
  exists,
  layout,
  listFiles,
  PeaksError,
  parseData,
  readJson,
  readText,
} from "@peaks/runtime-fs";
import { Memo, readCache, seal, unseal, writeCache } from "@peaks/runtime-fs/cache";
import { oneLine, parseLines, section } from "@peaks/text";
import * as v from "valibot";
import type { Definition } from "./format/definition.js";
import { Dependency, readDefinition } from "./format/definition.js";
import { byId, stageOf } from "./format/terms.js";
import { listOf, parseHeader } from "./format/yaml.js";
import type { Place } from "./place.js";

export const READINESS_FILE = "_readiness.json";

/** A larger cache could take `_readiness.json` past the size limit for a document. */
const MAX_EMBEDDED_BYTES = 1_000_000;

const Embedded = v.object({ peaks_headers: v.string() });
const cacheName = ({ slug }: Place): string => `work-${slug}.v1`;

/**
 * Parsing is most of the time that a large group takes to read. This is the frontmatter that
 * earlier calls parsed: from the cache folder, else from `_readiness.json`.
 */
export function knownHeaders(place: Place): Memo<unknown> {
  const [{ root, dir }, name] = [place, cacheName(place)];
  if (exists(root, layout.cache)) return new Memo(v.unknown(), readCache(root, name));
  const saved = attempt(() => readJson(root, `${dir}/${READINESS_FILE}`, Embedded));
  const sealed = v.is(Embedded, saved) ? saved.peaks_headers : "";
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
