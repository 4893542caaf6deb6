import { attempt, damagedFile } from "@peaks/runtime-fs";
import { type Memo, stampOf } from "@peaks/runtime-fs/cache";
import { once, splitFrontmatter } from "@peaks/text";
import * as v from "valibot";

const MAX_HEADER_LENGTH = 100_000;

/** Puts the keys of mappings in lower case, down to `depth` mappings deep. A missing value is "". */
export function lowerKeys(value: unknown, depth: number): unknown {
  if (Array.isArray(value)) return value.map((item) => lowerKeys(item, depth));
  if (!isMapping(value) || depth === 0) return value ?? "";
  const lowered: Record<string, unknown> = {};
  for (const key in value) {
    const name = key.toLowerCase();
    if (name !== "__proto__") lowered[name] = lowerKeys(value[key], depth - 1);
  }
  return lowered;
}

const loadParser = once(() => import("@peaks/runtime-fs/yaml"));

async function parseFields(path: string, yaml: string): Promise<unknown> {
  const { parseYaml, repairYaml } = await loadParser();
  const parse = (text: string): unknown => parseYaml(path, v.unknown(), text, { offset: 1 }) ?? {};
  const strict = attempt(() => parse(yaml));
  return lowerKeys(strict instanceof Error ? parse(repairYaml(yaml)) : strict, 2);
}

/**
 * A document's frontmatter, with lower-case keys, and its body. One with no frontmatter has no keys.
 * Frontmatter that `known` has seen is not parsed again.
 */
export async function parseHeader(
  path: string,
  text: string,
  known?: Memo<unknown>,
): Promise<{ header: unknown; body: string }> {
  const { header: yaml, body } = splitFrontmatter(text);
  if (yaml === undefined && /^\s*---/.test(body)) {
    throw damagedFile(path, "its frontmatter has no closing `---` line.");
  }
  if (!yaml) return { header: {}, body };
  if (yaml.length > MAX_HEADER_LENGTH) throw damagedFile(path, "its frontmatter is over 100 KB.");
  const stamp = stampOf(path, yaml);
  const header = known?.get(stamp) ?? known?.set(stamp, await parseFields(path, yaml));
  return { header: header ?? (await parseFields(path, yaml)), body };
}

export function isMapping(value: unknown): value is Record<string, unknown> {
  return value instanceof Object && !Array.isArray(value);
}

/** Whether a value is one of the ways to write "nothing". */
export function isBlank(value: unknown): boolean {
  return typeof value === "string" ? /^(|~|null|none)$/i.test(value) : value == null;
}

/** A list, which may also be written as its only item, or left blank. */
export function listOf<Item>(
  item: v.GenericSchema<unknown, Item>,
): v.GenericSchema<unknown, Item[]> {
  const many = v.array(item);
  const asList = (value: unknown): unknown[] => (isBlank(value) ? [] : [value]);
  const one = v.pipe(v.unknown(), v.transform(asList), many);
  return v.optional(
    v.lazy((value) => (Array.isArray(value) ? many : one)),
    [],
  );
}

/** Text as a one-line YAML scalar that any reader takes for that text. */
export function yamlText(text: string): string {
  const isPlain =
    /^[a-z][\w ./()-]*$/i.test(text) && !/^(null|true|false|yes|no|on|off)$/i.test(text);
  return isPlain ? text : JSON.stringify(text);
}
