export interface Line {
  /** Counted from 1. */
  number: number;
  /** The line as typed, without its ending or a BOM. */
  raw: string;
  /** The part that is data: no HTML comments, no trailing space, and nothing inside a code fence. */
  text: string;
  /** Whether the line opens, closes or lies inside a code fence. */
  fenced: boolean;
}

/** The marks of the code fence that a line opens. */
function openedFence(raw: string): string | undefined {
  const [, marks, info] = /^\s*(?:(?:[-*+]|\d+[.)])\s+)?(`{3,}|~{3,})(.*)/.exec(raw) ?? [];
  return marks?.startsWith("`") && info?.includes("`") ? undefined : marks;
}

function closesFence(raw: string, fence: string): boolean {
  const marks = raw.trim();
  return marks.startsWith(fence) && /^(`+|~+)$/.test(marks);
}

/** Takes the comments out of a line. A `<!--` inside a code span opens none. */
function stripComments(raw: string, startsInside: boolean): { text: string; inside: boolean } {
  if (!startsInside && !raw.includes("<!--")) return { text: raw, inside: false };
  let text = "";
  let inside = startsInside;
  const marks = /`[^`]*`|<!--/g;
  for (let at = 0; at < raw.length; ) {
    if (inside) {
      const end = raw.indexOf("-->", at);
      if (end < 0) break;
      inside = false;
      at = end + 3;
    } else {
      marks.lastIndex = at;
      const mark = marks.exec(raw);
      inside = mark?.[0] === "<!--";
      const next = mark ? marks.lastIndex : raw.length;
      text += raw.slice(at, inside ? mark?.index : next);
      at = next;
    }
  }
  return { text, inside };
}

/** Splits a document into lines, and marks what in each is data. */
export function parseLines(document: string): Line[] {
  let fence: string | undefined;
  let inComment = false;
  return document
    .replace(/^\uFEFF/, "")
    .split(/\r\n|\n|\r/)
    .map((raw, index) => {
      const number = index + 1;
      if (fence) {
        if (closesFence(raw, fence)) fence = undefined;
        return { number, raw, text: "", fenced: true };
      }
      fence = inComment ? undefined : openedFence(raw);
      if (fence) return { number, raw, text: "", fenced: true };
      const { text, inside } = stripComments(raw, inComment);
      inComment = inside;
      return { number, raw, text: text.trimEnd(), fenced: false };
    });
}
