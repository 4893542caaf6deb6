import { appendLines, lineEnding, parseLines } from "@peaks/markdown";
import { damagedFile } from "@peaks/runtime-fs";

const START = "<!-- peaks-standards:start -->";
const END = "<!-- peaks-standards:end -->";

/** A document cut around peaks' block. Joined in order, the five parts give the document back. */
interface Parts {
  before: string;
  start: string;
  body: string;
  end: string;
  after: string;
}

/** The document's parts, `undefined` if it has no block, or the line of a marker that is astray. */
function split(text: string): Parts | number | undefined {
  // A marker inside a code fence is an example.
  const markers = parseLines(text).flatMap(({ raw, fenced, number }) => {
    const kind = /^<!--\s*peaks-standards:(start|end)\s*-->$/i.exec(raw.trim())?.[1];
    return kind && !fenced ? { kind: kind.toLowerCase(), number } : [];
  });
  const [first, second, extra] = markers;
  if (!first) return undefined;
  if (first.kind !== "start" || second?.kind !== "end") return first.number;
  if (extra) return extra.number;
  const bom = text.startsWith("\uFEFF") ? "\uFEFF" : "";
  const lines = text.slice(bom.length).split(/(?<=\n|\r(?!\n))/);
  const join = (from: number, to?: number): string => lines.slice(from, to).join("");
  return {
    before: bom + join(0, first.number - 1),
    start: join(first.number - 1, first.number),
    body: join(first.number, second.number - 1),
    end: join(second.number - 1, second.number),
    after: join(second.number),
  };
}

function partsOf(path: string, text: string): Parts | undefined {
  const parts = split(text);
  if (typeof parts !== "number") return parts;
  throw damagedFile(path, `it must have one ${START} line and then one ${END} line.`, parts);
}

/** The lines between the markers, if the document has them. */
export function readBlock(path: string, text: string): string[] | undefined {
  return partsOf(path, text)
    ?.body.split(/\r\n|\n|\r/)
    .slice(0, -1);
}

/** The document with these lines between the markers, which are added at its end if it has none. */
export function writeBlock(path: string, text: string, lines: readonly string[]): string {
  const parts = partsOf(path, text);
  if (parts) {
    const body = lines.map((line) => line + lineEnding(parts.start)).join("");
    return parts.before + parts.start + body + parts.end + parts.after;
  }
  const written = appendLines(text, [...(text === "" ? [] : [""]), START, ...lines, END]);
  if (split(written)) return written;
  throw damagedFile(path, "it ends inside a code fence. Close the fence.");
}

/** What people wrote: the document without the block, and without the blank lines around that. */
export function withoutBlock(text: string): string {
  const parts = split(text);
  const pieces = typeof parts === "object" ? [parts.before, parts.after] : [text];
  return pieces
    .map((piece) => piece.trim())
    .filter(Boolean)
    .join(lineEnding(text).repeat(2));
}
