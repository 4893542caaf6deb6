import { present } from "@peaks/text";
import type { ToolCall } from "@peaks/work";

/** The line that ends a list which was cut short. */
export function more(omitted: number): string | false {
  return omitted > 0 && `and ${omitted} more (--all lists them)`;
}

export function indent(lines: readonly string[]): string[] {
  return lines.map((line) => `  ${line}`);
}

/** A row for each item, with the columns lined up. */
export function aligned<T>(items: readonly T[], cells: (item: T) => string[]): string[] {
  const rows = items.map(cells);
  const width = (column: number): number =>
    rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0);
  const widths = (rows[0] ?? []).map((_, column) => width(column));
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join("  ")
      .trimEnd(),
  );
}

/** Text in 80 columns. It breaks only at spaces, so that a path stays whole. */
function fold(text: string, first: string, rest: string): string[] {
  const line = new RegExp(`\\S.{0,${79 - rest.length}}(?=\\s|$)|\\S+`, "g");
  return (text.match(line) ?? []).map((part, index) => (index === 0 ? first : rest) + part);
}

/** A gate's problems, each with any output that it quotes and the file that it is about. */
export function problemLines(problems: readonly { message: string; path?: string }[]): string[] {
  return problems.flatMap(({ message, path }) => {
    const [first = "", ...quoted] = message.split("\n");
    const below = [...quoted, ...present(path)].map((line) => `    ${line}`);
    return [...fold(first, "  - ", "    "), ...below];
  });
}

export function warningLines(warning: string): string[] {
  return fold(`warning: ${warning}`, "", "  ");
}

/** Tool calls in full, since whoever reads the text has to run them too. */
export function callLines(calls: readonly ToolCall[]): string[] {
  return calls.flatMap(({ name, args }) => [
    "",
    `${name}: ${args.description}`,
    ...args.prompt.split("\n").map((line) => `  ${line}`.trimEnd()),
  ]);
}
