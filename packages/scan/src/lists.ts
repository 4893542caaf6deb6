import { compareText } from "@peaks/text";

/** Names with their amounts, the greatest first. */
export type Counts = [name: string, count: number][];

/** Adds up the amounts of each name. Ties go by name, and what comes to nothing is left out. */
export function tally(amounts: readonly [name: string | undefined, count: number][]): Counts {
  const sums = new Map<string, number>();
  for (const [name, count] of amounts)
    if (name && count) sums.set(name, (sums.get(name) ?? 0) + count);
  return [...sums].sort(([a, x], [b, y]) => y - x || compareText(a, b));
}

export const totalOf = (counts: Counts): number =>
  counts.reduce((sum, [, count]) => sum + count, 0);

/** The names that count for at least a share of the first. */
export function leading(counts: Counts, share: number): string[] {
  return counts.filter(([, count]) => count >= (counts[0]?.[1] ?? 0) * share).map(([name]) => name);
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
