import { normalize } from "./inline.js";
import type { Line } from "./lines.js";

export interface Heading {
  level: number;
  title: string;
  /** The line's number. */
  line: number;
}

export function parseHeading({ text, number }: Line): Heading | undefined {
  const [, marks, rest] = /^ {0,3}(#{1,6})(?:\s|$)(.*)/.exec(text) ?? [];
  if (!marks) return undefined;
  return { level: marks.length, title: (rest ?? "").replace(/\s#+$/, "").trim(), line: number };
}

export function headings(lines: readonly Line[]): Heading[] {
  return lines.flatMap((line) => parseHeading(line) ?? []);
}

/** Whether a heading is `title`, allowing for case, bold, a number before, and a colon or remark after. */
export function hasTitle(heading: Heading, title: string): boolean {
  const bare = normalize(heading.title).replace(/^\d+[.)、] ?/, "");
  return normalize(bare.replace(/(?:[:：]|[(（][^()（）]*[)）])$/, "")) === normalize(title);
}

/**
 * The lines under every heading with one of these titles, each up to the next heading of its level
 * or above. `undefined` if the document has no such heading.
 */
export function section(lines: readonly Line[], ...titles: string[]): Line[] | undefined {
  let found: Line[] | undefined;
  let level: number | undefined;
  for (const line of lines) {
    const heading = parseHeading(line);
    if (heading && level !== undefined && heading.level <= level) level = undefined;
    if (level !== undefined) found?.push(line);
    else if (heading && titles.some((title) => hasTitle(heading, title))) {
      level = heading.level;
      found ??= [];
    }
  }
  return found;
}
