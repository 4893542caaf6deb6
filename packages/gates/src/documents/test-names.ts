import { type Line, parseHeading, parseItem } from "@peaks/text";
import { splitLabel } from "./prd.js";

/**
 * The tests that the test cases name for each item: whatever stands in backticks on the item's line
 * or table row, or indented below it.
 */
export function testNames(lines: readonly Line[]): Map<string, string[]> {
  const names = new Map<string, string[]>();
  let open: { label: string; indent: number } | undefined;
  for (const line of lines.filter(({ text }) => text.trim() !== "")) {
    const indent = line.text.search(/\S/);
    const text = (parseItem(line)?.text ?? line.text.trim())
      .replace(/^#+ /, "")
      .replace(/^\| *([^|]*?) *\|/, "$1:");
    const { label, rest } = splitLabel(text);
    if (label) open = { label, indent: parseHeading(line) ? -1 : indent };
    else if (open && (indent <= open.indent || parseHeading(line))) open = undefined;
    const quoted = [...rest.matchAll(/(`+)(.+?)\1(?!`)/g)].map(([, , name = ""]) => name.trim());
    if (open) names.set(open.label, [...(names.get(open.label) ?? []), ...quoted]);
  }
  return names;
}
