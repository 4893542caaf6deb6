import { eastAsianWidth } from "get-east-asian-width";

/** How many terminal columns text takes. */
export function columns(text: string): number {
  let total = 0;
  for (const letter of text) total += eastAsianWidth(letter.codePointAt(0) ?? 0);
  return total;
}

/** How much of `text`, in code units, fits in `width` columns. */
function fitting(text: string, width: number): number {
  let [used, length] = [0, 0];
  for (const letter of text) {
    used += columns(letter);
    if (used > width) break;
    length += letter.length;
  }
  return length;
}

/** Breaks text into at most `maxLines` lines of `width` columns. What does not fit becomes `…`. */
export function wrap(text: string, width: number, maxLines: number): string[] {
  const lines: string[] = [];
  let rest = text.replace(/\s+/g, " ").trim();
  while (rest !== "") {
    const end = fitting(rest, width);
    if (end === rest.length) return [...lines, rest];
    if (lines.length === maxLines - 1) {
      return [...lines, `${rest.slice(0, fitting(rest, width - 1)).trimEnd()}…`];
    }
    const space = rest.lastIndexOf(" ", end);
    const at = space > end / 3 ? space : end;
    lines.push(rest.slice(0, at));
    rest = rest.slice(at).trimStart();
  }
  return lines;
}
