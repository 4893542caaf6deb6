import { type Line, parseHeading, parseItem, plain } from "@peaks/markdown";

const isUnderline = (line: Line | undefined): boolean =>
  /^ {0,3}(={3,}|-{3,})$/.test(line?.text ?? "");

/** The lines that say something: no headings, rules, empty bullets or a lone TODO. */
export function saying(lines: readonly Line[]): Line[] {
  return lines.filter((line, index) => {
    const item = parseItem(line);
    const text = plain(item?.text ?? line.text);
    if (!/[a-z\d\u00C0-\u1FFF\u3040-\uFDFF]/i.test(text) || /^(todo|tbd)\W*$/i.test(text))
      return false;
    const underlined = !item && isUnderline(lines[index + 1]) && !lines[index - 1]?.text;
    return !parseHeading(line) && !underlined;
  });
}

export function hasText(lines: readonly Line[] | undefined): boolean {
  return saying(lines ?? []).length > 0;
}

/** What a document says, for telling whether it was rewritten. Spacing and comments do not count. */
export function wording(lines: readonly Line[]): string {
  return lines
    .map((line) => (line.fenced ? line.raw : line.text))
    .join("")
    .replace(/\s+/g, "");
}
