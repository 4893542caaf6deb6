import { type Line, parseField, parseLines, plain } from "@peaks/text";
import type { Fact } from "./note.js";

/** A marked stretch of a document, or a marker that lacks its partner. */
interface Block {
  line: number;
  /** What the start marker says after its name. */
  attributes: string;
  /** The lines between the markers. */
  inside: string[];
  fault?: string;
}

export interface Skipped {
  line: number;
  reason: string;
}

/** A marker, or a code span, in which a marker is only mentioned. */
const MARKER = /`[^`]*`|<!--[ \t]*peaks-memory:(start|end)\b([^<>]{0,300}?)-->/gi;

function findBlocks(document: string): Block[] {
  const blocks: Block[] = [];
  let open: Block | undefined;
  for (const { raw, fenced, number: line } of parseLines(document)) {
    let from = 0;
    const markers = fenced ? [] : raw.matchAll(MARKER);
    for (const { 0: whole, 1: edge, 2: attributes = "", index } of markers) {
      if (!edge) continue;
      open?.inside.push(raw.slice(from, index));
      from = index + whole.length;
      if (edge.toLowerCase() === "start") {
        open = { line, attributes, inside: [], fault: "it has no end marker" };
        blocks.push(open);
      } else if (open) {
        open.fault = undefined;
        open = undefined;
      } else blocks.push({ line, attributes, inside: [], fault: "it has no start marker" });
    }
    open?.inside.push(raw.slice(from));
  }
  return blocks;
}

/** The lines without their common indent, and without blank ones at either end. */
function dedent(lines: readonly string[]): string[] {
  const starts = lines.map((line) => line.search(/\S/));
  const indent = starts.reduce((least, at) => (at < 0 ? least : Math.min(least, at)), Infinity);
  const [first, last] = [starts.findIndex((at) => at >= 0), starts.findLastIndex((at) => at >= 0)];
  return lines.slice(first, last + 1).map((line) => line.slice(indent));
}

const isRule = (line = ""): boolean => /^-{3,}$/.test(line.trim());

const asLine = (text: string): Line => ({ number: 0, raw: text, text, fenced: false });

/** The `title:` and `kind:` lines at the top, and the lines that follow them and their `---`. */
function splitFields(lines: string[]): { fields: Map<string, string>; rest: string[] } {
  const fields = new Map<string, string>();
  const rule = lines.findIndex((line, at) => at > 0 && isRule(line));
  let used = 0;
  for (const [at, line] of lines.entries()) {
    if (at === rule) return { fields, rest: lines.slice(at + 1) };
    const field = parseField(asLine(line));
    if (field && ["title", "kind", "type"].includes(field.key) && !fields.has(field.key)) {
      // The value is taken as typed, as a title may well begin or end with code.
      const typed = line.replace(/^[^:：]*[:：](\*\* )?/, "").trim();
      fields.set(field.key, /^(\*\*|[`"'])((?:(?!\1).)*)\1$/.exec(typed)?.[2] ?? typed);
      used = at + 1;
    } else if (line.trim() && !isRule(line) && !(field && rule > 0 && fields.size > 0)) break;
  }
  return { fields, rest: lines.slice(used) };
}

/** What a block states, or why it cannot be a note. */
function readBlock({ attributes, inside, fault }: Block): Fact | string {
  if (fault) return fault;
  const marked = /\bkind\s*[=:]\s*["']?([^\s"']+)/i.exec(attributes)?.[1];
  const { fields, rest } = splitFields(dedent(inside));
  const titleLine = marked && !fields.has("title") ? rest.findIndex((line) => line.trim()) : -1;
  const heading = rest[titleLine]?.trim().replace(/^#{1,6} +|^\*\*(.*)\*\*$/, "$1");
  const title = fields.get("title") ?? heading;
  const kind = plain(fields.get("kind") ?? fields.get("type") ?? marked ?? "");
  const body = rest
    .slice(titleLine + 1)
    .join("\n")
    .trim()
    .replace(/^-{3,}(\n|$)/, "");
  if (title && kind && (body || heading)) return { title, kind, body };
  const missing = Object.entries({ title, kind, body }).filter(([, value]) => !value);
  return `it has ${missing.map(([part]) => `no ${part}`).join(" and ")}`;
}

/** The facts in a document's memory blocks, and each block that holds none. */
export function readBlocks(document: string): { facts: Fact[]; skipped: Skipped[] } {
  const facts: Fact[] = [];
  const skipped: Skipped[] = [];
  for (const block of findBlocks(document)) {
    const read = readBlock(block);
    if (typeof read === "string") skipped.push({ line: block.line, reason: read });
    else facts.push(read);
  }
  return { facts, skipped };
}

/** Each closed memory block of a document with its markers, ready to be put into another. */
export function memoryBlocks(document: string): string[] {
  const closed = findBlocks(document).filter(({ fault }) => !fault);
  return closed.map(({ attributes, inside }) => {
    const start = `<!-- peaks-memory:start${attributes}-->`;
    return [start, ...dedent(inside), "<!-- peaks-memory:end -->"].join("\n");
  });
}
