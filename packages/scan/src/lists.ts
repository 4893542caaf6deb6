import { cut } from "@peaks/text";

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

/** Cuts the lists of one result, and keeps count of what each leaves out. */
export class Shortener {
  readonly omitted: Record<string, number> = {};
  readonly #keepAll: boolean;

  constructor(keepAll = false) {
    this.#keepAll = keepAll;
  }

  cut<T>(name: string, list: readonly T[], limit: number): T[] {
    const { items, omitted } = cut(list, this.#keepAll ? Infinity : limit);
    if (omitted > 0) this.omitted[name] = omitted;
    return items;
  }
}
