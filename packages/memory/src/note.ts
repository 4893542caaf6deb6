import { posix } from "node:path";
import { attempt } from "@peaks/runtime-fs";
import { parseYaml, repairYaml } from "@peaks/runtime-fs/yaml";
import { headings, parseLines, plain, splitFrontmatter } from "@peaks/text";
import * as v from "valibot";
import { readNoteBytes } from "./files.js";
import { DEFAULT_KIND } from "./kinds.js";

/** What someone wants remembered. */
export interface Fact {
  title: string;
  kind: string;
  body: string;
  sourceArtifact?: string;
}

/** A note without its body: holding thousands of those would be most of a command's time. */
export interface Note extends Omit<Fact, "body"> {
  name: string;
  /** Only when the note has a title besides it. */
  description?: string;
  /** The checkout that holds the note, and its path there. */
  root: string;
  path: string;
  /** Changes whenever the file does. */
  stamp: string;
  validHeader: boolean;
}

/** The part of a note that its file's content decides. */
export type Header = Omit<Note, "root" | "path" | "stamp">;

const SUMMARY_LENGTH = 160;

export function bodyIn(bytes: Buffer): string {
  return splitFrontmatter(bytes.toString()).body.trim();
}

/** Reads a note's body. One that has just been removed has none. */
export function bodyOf({ root, path }: Note): string {
  const bytes = readNoteBytes(root, path);
  return bytes ? bodyIn(bytes) : "";
}

const isMapping = (data: unknown): data is object =>
  data instanceof Object && !(data instanceof Error);

/** Text values by lower-case key. Those under `metadata` are `metadata.<key>`. */
function flatten(data: unknown, prefix = ""): [string, string][] {
  return Object.entries(isMapping(data) ? data : {}).flatMap(([key, value]): [string, string][] => {
    const name = prefix + key.toLowerCase();
    if (name === "metadata") return flatten(value, "metadata.");
    return isMapping(value) ? [] : [[name, String(value ?? "").trim()]];
  });
}

/** A note's frontmatter. If it is not valid YAML even when repaired, each line is read by itself. */
export function parseFields(header: string): { fields: Map<string, string>; valid: boolean } {
  const parse = (yaml: string): unknown => attempt(() => parseYaml("", v.unknown(), yaml));
  const strict = parse(header);
  const data = isMapping(strict) ? strict : parse(repairYaml(header));
  const ofLine = (line: string) =>
    flatten(parse(repairYaml(line.trim())), /^\s/.test(line) ? "metadata." : "");
  const fields = isMapping(data) ? flatten(data) : header.split("\n").flatMap(ofLine);
  // YAML takes the title `[WIP]` for a list and `{id}` for a mapping, so those are kept as typed.
  const typed = [...header.matchAll(/^(\w+): +([[{].*)/gm)].flatMap(([, key = "", text]) =>
    flatten({ [key]: text }),
  );
  return { fields: new Map([...typed, ...fields]), valid: !(strict instanceof Error) };
}

export function parseNote(path: string, bytes: Buffer): Header {
  const { header = "", body } = splitFrontmatter(bytes.toString());
  const { fields, valid } = parseFields(header);
  const field = (key: string) => fields.get(key) || fields.get(`metadata.${key}`) || undefined;
  const name = field("name") ?? posix.parse(path).name;
  const title = field("title");
  const description = field("description");
  const heading = (): string | undefined =>
    headings(parseLines(body.trim().slice(0, 2000)))[0]?.title;
  return {
    name,
    title: title ?? description ?? (heading() || name),
    description: title && description,
    kind: plain(field("kind") ?? field("type") ?? DEFAULT_KIND).toLowerCase(),
    sourceArtifact: field("sourceartifact"),
    validHeader: valid,
  };
}

/** Text on one line of at most `length` characters. */
export function shorten(text: string, length = SUMMARY_LENGTH): string {
  const start = text.slice(0, length * 4);
  const letters = [...start.replace(/\s+/g, " ").trim()];
  if (letters.length <= length && start === text) return letters.join("");
  return `${letters
    .slice(0, length - 1)
    .join("")
    .trimEnd()}…`;
}

/** How the note opens, past any headings. */
export function summaryOf(note: Note): string {
  return shorten(
    note.description ??
      bodyOf(note)
        .slice(0, 2000)
        .replace(/^#{1,6} .*/gm, "")
        .trim(),
  );
}

/** What every list says about a note. */
export interface Label {
  name: string;
  title: string;
  kind: string;
}

export function labelOf({ name, title, kind }: Note): Label {
  return { name, title: shorten(title), kind };
}
