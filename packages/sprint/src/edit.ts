import { damagedFile } from "@peaks/runtime-fs";
import { appendLines, lineEnding } from "@peaks/text";
import type { Document, Pair, ParsedNode, YAMLMap } from "yaml";
import { isMap, isScalar, isSeq, parseDocument, stringify } from "yaml";

/** Values to set. A nested object is merged into its mapping, and `undefined` removes a key. */
export interface Changes {
  [key: string]: string | number | boolean | undefined | Changes;
}

interface Splice {
  from: number;
  to: number;
  text: string;
}

type Entry = Pair<ParsedNode, ParsedNode | null>;

/** The syntax tree of the YAML file `path`, which tells an edit where each value is in the text. */
function parseTree(path: string, source: string): Document.Parsed {
  // This parser would see one line, and after a leading comment an empty file.
  if (/^[^\n\r]*\r[^\n]/.test(source)) {
    throw damagedFile(path, "its lines end in a lone carriage return. Save it with LF or CRLF.", 1);
  }
  const document = parseDocument(source, { prettyErrors: false, merge: true });
  const [error] = document.errors;
  if (!error) return document;
  const line = source.trimEnd().slice(0, error.pos[0]).split("\n").length;
  throw damagedFile(path, `it is not valid YAML (${error.message}).`, line);
}

/** YAML that older parsers read alike: to them a bare date or `no` is not a string. */
export function formatYaml(value: unknown, collectionStyle?: "flow"): string {
  return stringify(value, { compat: "yaml-1.1", lineWidth: 0, collectionStyle });
}

const inline = (value: unknown): string => formatYaml(value, "flow").trimEnd();

const hasValues = (value: Changes[string]): value is Changes =>
  value instanceof Object && Object.values(value).some((one) => one !== undefined);

function findEntry(map: YAMLMap.Parsed, key: string): Entry | undefined {
  return map.items.find((entry) => String(entry.key).toLowerCase() === key.toLowerCase());
}

function lineStart(source: string, at: number): number {
  const start = source.lastIndexOf("\n", at) + 1;
  return source[start] === "\uFEFF" ? start + 1 : start;
}

function lineEnd(source: string, at: number): number {
  const newline = source.indexOf("\n", at);
  if (newline < 0) return source.length;
  return source[newline - 1] === "\r" ? newline - 1 : newline;
}

/** Where an entry's own text stops, before any comment or blank line that follows it. */
function entryEnd(source: string, { key, value }: Entry): number {
  const last = isMap(value) && !value.flow ? value.items.at(-1) : undefined;
  if (last) return entryEnd(source, last);
  if (!value || value.range[0] === value.range[1]) return source.indexOf(":", key.range[1]) + 1;
  return value.range[0] + source.slice(value.range[0], value.range[1]).trimEnd().length;
}

/** Adds block YAML on new lines below `entry`, `deeper` columns further in than its key. */
function below(source: string, entry: Entry, deeper: number, values: Changes): Splice {
  const [start] = entry.key.range;
  const indent = " ".repeat(start - lineStart(source, start) + deeper);
  const lines = formatYaml(values).trimEnd().split("\n");
  const at = lineEnd(source, entryEnd(source, entry));
  const end = lineEnding(source);
  return { from: at, to: at, text: lines.map((line) => end + indent + line).join("") };
}

function editEntry(source: string, entry: Entry, value: Changes[string]): Splice[] {
  const { key, value: node } = entry;
  const afterColon = source.indexOf(":", key.range[1]) + 1;
  const to = entryEnd(source, entry);
  if (value === undefined) {
    const from = lineEnd(source, lineStart(source, key.range[0]) - 1);
    return [{ from, to: lineEnd(source, to), text: "" }];
  }
  if (hasValues(value)) {
    if (isMap(node) && node.items.length > 0) return editMapping(source, node, value);
    return [{ from: afterColon, to, text: "" }, below(source, entry, 2, value)];
  }
  if (!isScalar(node) || to === afterColon) {
    return [{ from: afterColon, to, text: ` ${inline(value)}` }];
  }
  if (node.value === value) return [];
  const text = node.type === "QUOTE_DOUBLE" ? JSON.stringify(value) : inline(value);
  return [{ from: node.range[0], to, text }];
}

function merged(before: unknown, change: Changes[string]): unknown {
  if (!(change instanceof Object)) return change;
  const all = new Map(before instanceof Object ? Object.entries(before) : []);
  for (const [key, value] of Object.entries(change)) all.set(key, merged(all.get(key), value));
  return Object.fromEntries(all);
}

/** The edits that make `changes` in a mapping. Printing the document anew would reformat it all. */
function editMapping(source: string, map: YAMLMap.Parsed, changes: Changes): Splice[] {
  const last = map.items.at(-1);
  if (map.flow || !last) {
    const text = inline(merged(map.toJSON(), changes)).replace(/\n\s*/g, " ");
    return [{ from: map.range[0], to: map.range[1], text }];
  }
  const added: Changes = {};
  const edits = Object.entries(changes).flatMap(([key, value]) => {
    const entry = findEntry(map, key);
    if (!entry) added[key] = value;
    return entry ? editEntry(source, entry, value) : [];
  });
  const fresh = Object.values(added).some((value) => value !== undefined);
  return fresh ? [...edits, below(source, last, 0, added)] : edits;
}

/** Applies edits, and makes sure that the result still parses. */
function splice(path: string, source: string, edits: readonly Splice[]): string {
  const ordered = edits.toSorted((a, b) => a.from - b.from || a.to - b.to);
  const result = ordered.reduceRight(
    (text, edit) => text.slice(0, edit.from) + edit.text + text.slice(edit.to),
    source,
  );
  parseTree(path, result);
  return result;
}

/** Makes `changes` at the top level of the YAML file `path`. Every other byte stays. */
export function editYaml(path: string, source: string, changes: Changes): string {
  const { contents } = parseTree(path, source);
  if (isMap(contents)) return splice(path, source, editMapping(source, contents, changes));
  return splice(path, appendLines(source, formatYaml(changes).trimEnd().split("\n")), []);
}

/** The backlog's text with these tasks marked as committed at `time`. */
export function markCommitted(path: string, source: string, ids: string[], time: string): string {
  const { contents } = parseTree(path, source);
  const lists = isMap(contents)
    ? ["items", "tasks"].map((key) => findEntry(contents, key)?.value)
    : [contents];
  const edits = lists
    .flatMap((items) => (isSeq(items) ? items.items : []))
    .flatMap((item) =>
      isMap(item) && ids.includes(String(findEntry(item, "id")?.value))
        ? editMapping(source, item, { git: { uncommitted_changes: 0, last_commit: time } })
        : [],
    );
  return splice(path, source, edits);
}
