/** The lowest major that a range allows. A tag, a path, a URL or an upper bound has none. */
export function majorOf(range: string): number | null {
  const digits = /^(?:npm:@?[^@]+@)?[\s^~>=v[]*(\d+)(?![\w/])/.exec(range)?.[1];
  return digits === undefined ? null : Number(digits);
}

/** Whether a range names one major, so that nothing else need be read to know it. */
export function pinsMajor(range: string): boolean {
  return majorOf(range) !== null && !/^\s*>|\|\|/.test(range);
}
