import * as v from "valibot";
import { parse } from "yaml";

export interface Header {
  /** By lower-case key. Those under `metadata` are `metadata.<key>`. */
  fields: Map<string, string>;
  /** Whether it is valid YAML. */
  valid: boolean;
}

const FIELD = /^( *)([a-z][\w-]*)(?:(:(?= |$))|[ \t]*[:：])(.*)/i;
const QUOTED = /^(?:"[^"\\]*"|'[^']*')$/;
const WORD_LIST = /^\[(?:\w[\w ./-]*(?:, ?|(?=\])))*\]$/;

/** Whether YAML takes a value on one line, or `undefined` if only a parser can tell. */
function isValidValue(value: string): boolean | undefined {
  if (QUOTED.test(value) || WORD_LIST.test(value)) return true;
  if (/^[-?:,[\]{}#&*!|>'"%]|\s#|\t/.test(value)) return undefined;
  return !/^[`@]|: |:$/.test(value);
}

/** Reads each `key: value` line by itself. `valid` is absent if the lines are not all that plain. */
function readLines(header: string): { fields: Header["fields"]; valid?: boolean } {
  const fields = new Map<string, string>();
  let plain = true;
  let valid = true;
  let parent: { key: string; indent?: string } | undefined;
  for (const line of header.split("\n")) {
    const found = FIELD.exec(line);
    if (!found) {
      plain &&= line === "";
      continue;
    }
    // By index, as destructuring would be the slowest step of reading thousands of notes.
    const indent = found[1];
    const word = found[2]?.toLowerCase() ?? "";
    const value = found[4]?.trim() ?? "";
    const key = indent && parent ? `${parent.key}.${word}` : word;
    if (!indent) parent = value ? undefined : { key };
    else if (parent) parent.indent ??= indent;
    const takes = isValidValue(value);
    plain &&= takes !== undefined && found[3] === ":" && !fields.has(key);
    plain &&= !indent || indent === parent?.indent;
    valid &&= takes !== false;
    fields.set(key, QUOTED.test(value) ? value.slice(1, -1) : value);
  }
  return plain ? { fields, valid } : { fields };
}

const Mapping = v.record(v.string(), v.unknown());

function flatten(data: unknown, prefix = ""): [string, string][] {
  if (!v.is(Mapping, data)) return [];
  return Object.entries(data).flatMap(([key, value]): [string, string][] => {
    const name = prefix + key.toLowerCase();
    if (typeof value === "string") return [[name, value.trim()]];
    return name === "metadata" ? flatten(value, "metadata.") : [];
  });
}

/**
 * A note's frontmatter. Reading it line by line is what saves the fields of invalid YAML. For plain
 * lines it also settles the matter, many times faster than the parser.
 */
export function parseHeader(header: string): Header {
  const { fields, valid } = readLines(header);
  if (valid !== undefined) return { fields, valid };
  try {
    const data: unknown = parse(header, {
      schema: "failsafe",
      logLevel: "error",
      prettyErrors: false,
    });
    return { fields: new Map([...fields, ...flatten(data)]), valid: true };
  } catch {
    return { fields, valid: false };
  }
}
