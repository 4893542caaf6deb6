import { type Line, parseHeading, parseItem, plain } from "@peaks/text";

const isUnderline = (line: Line | undefined): boolean =>
  /^ {0,3}(={3,}|-{3,})$/.test(line?.text ?? "");

/** Whether a line says something: it is no heading, rule, empty bullet or lone TODO. */
function says(line: Line, index: number, lines: readonly Line[]): boolean {
  if (line.text === "" || parseHeading(line)) return false;
  const item = parseItem(line);
  const text = plain(item?.text ?? line.text);
  const hasWords =
    /[a-zA-Z\d\u00C0-\u1FFF\u3040-\uFDFF]/.test(text) && !/^(todo|tbd)\W*$/i.test(text);
  const underlined = !item && isUnderline(lines[index + 1]) && !lines[index - 1]?.text;
  return hasWords && !underlined;
}

export function saying(lines: readonly Line[]): Line[] {
  return lines.filter(says);
}

export function hasText(lines: readonly Line[] | undefined): boolean {
  return lines?.some(says) ?? false;
}

/** What a document says, for telling whether it was rewritten. Spacing, punctuation, case and comments do not count. */
export function wording(lines: readonly Line[]): string {
  return lines
    .map((line) => (line.fenced ? line.raw : line.text))
    .join("")
    .replace(
      /[\s!-/:-@[-`{-~\u00A1-\u00BF\u2000-\u206F\u3000-\u303F\uFF01-\uFF0F\uFF1A-\uFF20]+/g,
      "",
    )
    .toLowerCase();
}
