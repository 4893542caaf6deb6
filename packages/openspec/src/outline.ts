import type { Line } from "@peaks/text";

/**
 * A spec's lines as OpenSpec reads them. It knows code fences but not HTML comments, so reading
 * specs with `parseLines` would merge something other than what OpenSpec merges.
 */
export function specLines(document: string): Line[] {
  let fence: string | undefined;
  return document
    .replace(/^\uFEFF/, "")
    .split(/\r\n|\n|\r/)
    .map((raw, index) => {
      const marks = /^\s*(`{3,}|~{3,})/.exec(raw)?.[1];
      const fenced = (fence ?? marks) !== undefined;
      if (!fence) fence = marks;
      else if (marks?.startsWith(fence) && marks === raw.trim()) fence = undefined;
      return { number: index + 1, raw, text: fenced ? "" : raw, fenced };
    });
}

export interface Block {
  head: Line;
  body: Line[];
}

/**
 * Cuts lines into blocks, each led by a line that matches. Lines before the first are left out.
 * A deeper heading stays in the open block when `nested` is set: `###` under `##`.
 */
export function blocks(lines: readonly Line[], head: RegExp, nested = false): Block[] {
  const found: Block[] = [];
  for (const line of lines) {
    const open = found.at(-1);
    const isInside = nested && open && depth(line) > depth(open.head);
    if (head.test(line.text) && !isInside) found.push({ head: line, body: [] });
    else open?.body.push(line);
  }
  return found;
}

export const depth = ({ text }: Line): number => text.search(/[^#]/);

/** The lines before the first that matches. */
export function upTo(lines: readonly Line[], end: RegExp): Line[] {
  const index = lines.findIndex((line) => end.test(line.text));
  return lines.slice(0, index < 0 ? undefined : index);
}

/** Lines as they were typed, without the blank end. */
export function source(lines: readonly Line[]): string {
  return lines
    .map((line) => line.raw)
    .join("\n")
    .trimEnd();
}

export const SECTION: RegExp = /^##\s/;

/** A heading's title in lower case, which is how OpenSpec compares them. */
export function titleOf({ text }: Line): string {
  return text.replace(/^#+/, "").trim().toLowerCase();
}
