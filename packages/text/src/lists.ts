export function unique<T>(items: readonly T[]): T[] {
  return [...new Set(items)];
}

/** The first item of each key. */
export function uniqueBy<T>(items: readonly T[], key: (item: T) => string): T[] {
  const seen = new Set<string>();
  return items.filter((item) => !seen.has(key(item)) && seen.add(key(item)));
}

export function groupBy<T>(items: readonly T[], keyFor: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyFor(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** The values that are not `false`, empty or absent, so that an item may be `condition && value`. */
export function present<T>(...values: (T | false | "" | null | undefined)[]): T[] {
  return values.filter((value): value is T => !!value);
}

/** A sorted copy. Each key settles the ties of those before it, and `false` comes before `true`. */
export function sortBy<T>(
  items: readonly T[],
  ...keys: ((item: T) => number | string | boolean)[]
): T[] {
  return items
    .map((item) => ({ item, ranks: keys.map((key) => key(item)) }))
    .sort((a, b) => {
      const at = a.ranks.findIndex((rank, index) => rank !== b.ranks[index]);
      const [first = 0, second = 0] = [a.ranks[at], b.ranks[at]];
      return Number(first > second) - Number(first < second);
    })
    .map(({ item }) => item);
}

/** An order that is the same in every locale. */
export function compareText(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}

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

export function capitalize(text: string): string {
  return text.replace(/^./, (first) => first.toUpperCase());
}

/** Text of at most `length` characters. One that is cut ends in `…`. */
export function clip(text: string, length: number): string {
  const letters = [...text];
  return letters.length > length ? `${letters.slice(0, length - 1).join("")}…` : text;
}

export function firstLine(text: string): string {
  return text.split("\n", 1)[0] ?? "";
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

/** What tells one test from every other, as a key for a map or a set. */
export function keyOf({ file, name }: { file: string; name: string }): string {
  return `${file}\0${name}`;
}
