/** The line that ends a list which was cut short. */
export function more(omitted: number): string | false {
  return omitted > 0 && `and ${omitted} more (--all lists them)`;
}

/** Rows with their columns lined up. */
export function aligned(rows: string[][]): string[] {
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

/** A gate's problems, each with the file that it is about. */
export function problemLines(problems: readonly { message: string; path?: string }[]): string[] {
  return problems.flatMap(({ message, path }) => {
    const [first, ...rest] = message.split("\n");
    return [`  - ${first}`, ...[...rest, ...(path ? [path] : [])].map((line) => `    ${line}`)];
  });
}

/** A warning in 80 columns. It breaks only at spaces, so that a path stays whole. */
export function warningLines(warning: string): string[] {
  const lines = `warning: ${warning}`.match(/\S.{0,77}(?=\s|$)|\S+/g) ?? [];
  return lines.map((line, index) => (index === 0 ? line : `  ${line}`));
}
