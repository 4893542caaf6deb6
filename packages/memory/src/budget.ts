export const DEFAULT_BUDGET_TOKENS = 2000;

const BYTES_A_TOKEN = 4;
/** The envelope's own keys, and the digits of `omitted`. */
const ENVELOPE_BYTES = 100;

const jsonBytes = (value: unknown): number => Buffer.byteLength(JSON.stringify(value));

/** The leading items, as `view` shows them, that fit in `tokens` together with the `rest` of a reply. */
export function withinBudget<T, View>(
  items: readonly T[],
  view: (item: T) => View,
  tokens: number,
  rest: object,
): View[] {
  const shown: View[] = [];
  let left = tokens * BYTES_A_TOKEN - ENVELOPE_BYTES - jsonBytes(rest);
  for (const item of items) {
    const one = view(item);
    left -= jsonBytes(one) + 1;
    if (left < 0) break;
    shown.push(one);
  }
  return shown;
}
