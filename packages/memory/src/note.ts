import { posix } from "node:path";
import { headings, parseLines, plain, splitFrontmatter } from "@peaks/text";
import { stringify } from "yaml";
import { readNoteBytes } from "./files.js";
import { parseHeader } from "./header.js";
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
  validHeader: boolean;
}

const SUMMARY_LENGTH = 160;

const FENCE = Buffer.from("\n---");

export function bodyIn(bytes: Buffer): string {
  return splitFrontmatter(bytes.toString()).body.trim();
}

/** Reads a note's body. One that has just been removed has none. */
export function bodyOf({ root, path }: Note): string {
  const bytes = readNoteBytes(root, path);
  return bytes ? bodyIn(bytes) : "";
}

/** The frontmatter. It nearly always ends at the first line of dashes, so the rest is not decoded. */
function headerOf(bytes: Buffer): string | undefined {
  const head = bytes.toString("utf8", 0, bytes.indexOf(0x0a, bytes.indexOf(FENCE) + 1) + 1);
  return splitFrontmatter(head).header ?? splitFrontmatter(bytes.toString()).header;
}

export function parseNote(root: string, path: string, bytes: Buffer): Note {
  const { fields, valid } = parseHeader(headerOf(bytes) ?? "");
  const field = (key: string) => fields.get(key) || fields.get(`metadata.${key}`) || undefined;
  const name = field("name") ?? posix.parse(path).name;
  const title = field("title");
  const description = field("description");
  const heading = (): string | undefined =>
    headings(parseLines(bodyIn(bytes).slice(0, 2000)))[0]?.title;
  return {
    name,
    title: title ?? description ?? (heading() || name),
    description: title && description,
    kind: plain(field("kind") ?? field("type") ?? DEFAULT_KIND).toLowerCase(),
    sourceArtifact: field("sourceartifact"),
    root,
    path,
    validHeader: valid,
  };
}

export function formatNote(name: string, { title, kind, body, sourceArtifact }: Fact): string {
  const header = { name, description: title, metadata: { type: kind, sourceArtifact } };
  return `---\n${stringify(header, { lineWidth: 0 })}---\n${body && `${body}\n`}`;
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
