/**
 * Whether a text has one of some lower-case cues, given with spaces between them. A long pattern takes
 * a millisecond or more to compile, so it is tried only on text that has a word which it needs.
 */
export function mentions(text: string, cues: string): boolean {
  const lower = text.toLowerCase();
  return cues.split(" ").some((cue) => lower.includes(cue));
}
