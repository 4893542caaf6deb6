export function unique<T>(items: readonly T[]): T[] {
  return [...new Set(items)];
}

/** The first item of each key. */
export function uniqueBy<T>(items: readonly T[], key: (item: T) => string): T[] {
  const seen = new Set<string>();
  return items.filter((item) => !seen.has(key(item)) && seen.add(key(item)));
}

/** How often each value occurs, the commonest first and ties by name. A weight is 1 unless given. */
export function tally(
  values: readonly (string | undefined)[],
  weights: readonly number[] = [],
): [value: string, count: number][] {
  const counts = new Map<string, number>();
  values.forEach((value, index) => {
    if (value !== undefined) counts.set(value, (counts.get(value) ?? 0) + (weights[index] ?? 1));
  });
  return [...counts].sort(([a, x], [b, y]) => y - x || compareText(a, b));
}

/** An order that is the same in every locale. */
export function compareText(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}

export interface ListOptions {
  /** Cut no list. */
  all?: boolean;
}

/** Cuts the lists of one result, and counts under each list's name what it leaves out. */
export function shortener(keepAll = false) {
  const omitted: Record<string, number> = {};
  const cut = <T>(name: string, list: readonly T[], limit: number): T[] => {
    if (keepAll || list.length <= limit) return [...list];
    omitted[name] = list.length - limit;
    return list.slice(0, limit);
  };
  return { cut, omitted };
}
