import { lineEnding } from "./edit.js";
import { parseLines } from "./lines.js";

/** A document cut around a marked block. Joined in order, the five parts give the document back. */
export interface BlockParts {
  before: string;
  start: string;
  body: string;
  end: string;
  after: string;
}

/**
 * Finds the block between the lines `<!-- name:start -->` and `<!-- name:end -->`. Gives `undefined`
 * if there is none, and the line's number if a marker is astray.
 */
export function splitBlock(text: string, name: string): BlockParts | number | undefined {
  // A marker inside a code fence is an example.
  const markers = parseLines(text).flatMap(({ raw, fenced, number }) => {
    const [, label, kind] =
      /^<!--\s*([\w-]+):(start|end)\s*-->$/.exec(raw.trim().toLowerCase()) ?? [];
    return label === name && !fenced ? { kind, number } : [];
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

/** The text outside a marked block, without the blank space around the block and at either end. */
export function withoutBlock(text: string, name: string): string {
  const parts = splitBlock(text, name);
  const pieces = typeof parts === "object" ? [parts.before, parts.after] : [text];
  return pieces
    .map((piece) => piece.trim())
    .filter(Boolean)
    .join(lineEnding(text).repeat(2));
}
