import { posix } from "node:path";
import { attempt } from "@peaks/runtime-fs";
import { parseYaml, repairYaml } from "@peaks/runtime-fs/yaml";
import { headings, parseLines, plain, splitFrontmatter } from "@peaks/text";
import * as v from "valibot";

/** The usual kinds, in the order that they are listed. A note may have a kind of its own. */
export const kinds: readonly string[] = [
  "rule",
  "convention",
  "decision",
  "feedback",
  "lesson",
  "module",
  "project",
  "reference",
];

export const DEFAULT_KIND = "project";

/** Background, as opposed to what an agent should always keep in mind. */
export function isWarm(kind: string): boolean {
  return kind === "project" || kind === "reference";
}

/** Notes by kind: the usual kinds in their order, then the others by name. Some may be empty. */
export function groupByKind<T extends { kind: string }>(notes: readonly T[]): Map<string, T[]> {
  const own = [...new Set(notes.map(({ kind }) => kind))].sort();
  const groups = new Map<string, T[]>([...kinds, ...own].map((kind) => [kind, []]));
  for (const note of notes) groups.get(note.kind)?.push(note);
  return groups;
}

/** The notes of a kind, in any letter case. With no kind, all of them. */
export function ofKind<T extends { kind: string }>(notes: T[], kind: string | undefined): T[] {
  const wanted = kind?.trim().toLowerCase();
  return wanted ? notes.filter((note) => note.kind === wanted) : notes;
}

/** What someone wants remembered. */
export interface Fact {
  title: string;
  kind: string;
  body: string;
  sourceArtifact?: string;
}

/** The part of a note that its file's content decides. */
export const Header = v.object({
  name: v.string(),
  title: v.string(),
  /** Only when the note has a title besides it. */
  description: v.optional(v.string()),
  kind: v.string(),
  sourceArtifact: v.optional(v.string()),
  validHeader: v.boolean(),
});
export type Header = v.InferOutput<typeof Header>;

/** A note without its body: holding thousands of those would be most of a command's time. */
export interface Note extends Header {
  /** The checkout that holds the note, and its path there. */
  root: string;
  path: string;
  /** Changes whenever the file does. */
  stamp: string;
}

export function bodyIn(bytes: Buffer): string {
  return splitFrontmatter(bytes.toString()).body.trim();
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
