// An entry point of its own, `@peaks/runtime-fs/yaml`, so that only its callers load the parser.
import { plain } from "@peaks/text";
import { CORE_SCHEMA, FAILSAFE_SCHEMA, load, Type, YAMLException } from "js-yaml";
import * as v from "valibot";
import { attempt, damagedFile, errorMessage, PeaksError } from "./errors.js";
import { parseData } from "./json.js";

const tag = (name: string, pattern: RegExp, construct?: (text: string) => unknown): Type =>
  new Type(`tag:yaml.org,2002:${name}`, {
    kind: "scalar",
    resolve: (text) => pattern.test(text ?? ""),
    construct,
  });

/** `<<` merges mappings, and a tag that the schema does not know is ignored. */
const extras = {
  implicit: [tag("merge", /^<<$/)],
  explicit: (["scalar", "sequence", "mapping"] as const).map(
    (kind) => new Type("", { kind, multi: true }),
  ),
};
const textSchema = FAILSAFE_SCHEMA.extend(extras);
const keywords = [
  tag("null", /^(|~|null|Null|NULL)$/, () => null),
  tag("bool", /^(true|True|TRUE|false|False|FALSE)$/, (word) => /^t/i.test(word)),
];

/** What unquoted values become. A value that is left out is always `null`. */
const schemas = {
  /** Text, all of them. */
  text: textSchema,
  /** `null`, `true` and `false`. Numbers stay text, so that 5.10 and 0123456 keep their digits. */
  keywords: textSchema.extend({ implicit: keywords }),
  /** Those and numbers, as in standard YAML. */
  standard: CORE_SCHEMA.extend(extras),
};

export interface YamlOptions {
  values?: keyof typeof schemas;
  /** How many lines of the file come before the YAML. */
  offset?: number;
}

/** Throws if aliases form a loop, or would expand a few lines into gigabytes. */
function checkAliases(data: unknown, text: string): void {
  let room = 100 * text.length;
  JSON.stringify(data, (key, value: unknown) => {
    room -= 1 + key.length + (typeof value === "string" ? value.length : 0);
    if (room < 0) throw new Error("its aliases expand too far");
    return value;
  });
}

/** Parses and checks the text of the YAML file `path`. A fault is `DAMAGED_FILE`, with its line. */
export function parseYaml<S extends v.GenericSchema>(
  path: string,
  schema: S,
  text: string,
  { values = "text", offset = 0 }: YamlOptions = {},
): v.InferOutput<S> {
  let data: unknown;
  try {
    data = load(text, { schema: schemas[values] }) ?? null;
    if (text.includes("*")) checkAliases(data, text);
  } catch (error) {
    // The rest of the message quotes the file, and that could be a secret.
    const reason = errorMessage(error).replace(/( \(\d+:\d+\))?(\n.*)?$/s, "");
    const mark = error instanceof YAMLException ? error.mark : undefined;
    const line = mark && Math.min(mark.line + 1, text.trimEnd().split("\n").length) + offset;
    throw damagedFile(path, `it is not valid YAML (${reason}).`, line);
  }
  return parseData(path, schema, data);
}

/** A plain word, or the start of a value that goes on over the next lines. */
const NEEDS_NO_QUOTES = /^([\w ]*|[|>][+-]?|\[|\[ *\{.*)$/;

function repairLine(line: string): string {
  const [, key, typed = ""] = /^([*`]*[a-z][\w-]*[*`]*) ?[:：](.*)/i.exec(line) ?? [];
  if (!key) return line.replace(/^(\s*)[*+] /, "$1- ").replaceAll("\t", "  ");
  const value = typed.replace(/^\*\* /, "").trim();
  const isYaml =
    NEEDS_NO_QUOTES.test(value) ||
    !(attempt(() => parseYaml(key, v.unknown(), `key: ${value}`)) instanceof PeaksError);
  return `${plain(key)}: ${isYaml ? value : JSON.stringify(value)}`;
}

/**
 * Rewrites what people type in frontmatter as YAML, for a second parse: `title: Export: CSV` gets
 * quotes, `**Status**：x` a plain key and a `*` bullet a dash. Every line keeps its number.
 */
export function repairYaml(text: string): string {
  return text.split("\n").map(repairLine).join("\n");
}
