import { attempt, damagedFile, PeaksError } from "@peaks/runtime-fs";
import { plain, splitFrontmatter } from "@peaks/text";
import * as v from "valibot";
import { inline, parseSimpleYaml } from "./simple-yaml.js";

/** The YAML parser takes many seconds over megabytes. */
const MAX_HEADER_LENGTH = 100_000;

/** Puts the keys of mappings in lower case, down to `depth` mappings deep. */
export function lowerKeys(value: unknown, depth: number): unknown {
  if (Array.isArray(value)) return value.map((item) => lowerKeys(item, depth));
  if (!isMapping(value) || depth === 0) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [key.toLowerCase(), lowerKeys(inner, depth - 1)]),
  );
}

/** Makes YAML of a line that was typed as Markdown, or whose text needed quotes. */
function tidy(line: string): string {
  const [, key, typed = ""] = /^([*`]*[a-z][\w-]*[*`]*) ?[:：](.*)/i.exec(line) ?? [];
  if (!key) return line.replace(/^(\s*)[*+] /, "$1- ").replaceAll("\t", "  ");
  const value = typed.replace(/^\*\* /, "").trim();
  const isYaml = inline(value) !== undefined || /^([|>][+-]?|\[|\[ *\{.*|".*")$/.test(value);
  return `${plain(key)}: ${isYaml ? value : JSON.stringify(value)}`;
}

/** A document's frontmatter, with lower-case keys, and its body. One with no frontmatter has no keys. */
export async function parseHeader(
  path: string,
  text: string,
): Promise<{ header: unknown; body: string }> {
  const { header, body } = splitFrontmatter(text);
  if (header === undefined && /^\s*---/.test(body)) {
    throw damagedFile(path, "its frontmatter has no closing `---` line.");
  }
  const yaml = header ?? "";
  if (yaml.length > MAX_HEADER_LENGTH) throw damagedFile(path, "its frontmatter is over 100 KB.");
  const simple = parseSimpleYaml(yaml);
  if (simple) return { header: simple, body };
  const { parseYaml } = await import("./full-yaml.js");
  const strict = attempt(() => parseYaml(path, yaml, 1));
  const parsed =
    strict instanceof PeaksError
      ? parseYaml(path, yaml.split("\n").map(tidy).join("\n"), 1)
      : strict;
  return { header: lowerKeys(parsed ?? {}, 2), body };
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
