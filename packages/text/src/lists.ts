/** The first `limit` items, and how many were left out. */
export function cut<T>(items: readonly T[], limit: number): { items: T[]; omitted: number } {
  return { items: items.slice(0, limit), omitted: Math.max(0, items.length - limit) };
}

/** `a, b, c and 4 more`, for messages. */
export function nameSome(names: readonly string[], limit = 5): string {
  const { items, omitted } = cut(names, limit);
  return omitted > 0 ? `${items.join(", ")} and ${omitted} more` : items.join(", ");
}

/** `1 file`, `2 files`. */
export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}

/** As many of the first lines as fit into so many bytes. */
export function firstLines(lines: readonly string[], bytes: number): string[] {
  let used = 0;
  const over = lines.findIndex((line) => {
    used += Buffer.byteLength(line) + 1;
    return used > bytes;
  });
  return lines.slice(0, over < 0 ? undefined : over);
}

/** A test as people read it: `test/cart.test.js > takes ten percent off`. */
export function titleOf({ file, name }: { file: string; name: string }): string {
  return file ? `${file} > ${name}` : name;
}
