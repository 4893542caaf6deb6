import SearchableMap from "minisearch/SearchableMap";
import type { Note } from "./note.js";
import type { Terms, Use } from "./terms.js";
import { isFormOf, rootOf, UNSPACED } from "./words.js";

const SHORTEST_PREFIX = 3;
const SHORTEST_MISSPELLING = 4;
const TWO_TYPOS_FROM = 7;
const MAX_CORRECTIONS = 8;

/** Whether a word also finds the longer ones that begin with it. */
export const isPrefix = (word: string): boolean =>
  word.length >= SHORTEST_PREFIX || UNSPACED.test(word);
const sorted = (word: string): string => [...word].sort().join("");

/** What a word that no note has may have meant: the closest words, and those that contain it. */
function corrections(
  word: string,
  vocabulary: string[],
  isUsed: (word: string) => boolean,
): string[] {
  if (word.length < SHORTEST_MISSPELLING || word === word.toUpperCase()) return [];
  // A single typo leaves either the first letter or the last two intact.
  const [first, last] = [word.charAt(0), word.slice(-2)];
  const similar = new SearchableMap<null>();
  for (const one of vocabulary) {
    const isAsLong = Math.abs(one.length - word.length) <= 2;
    if (isAsLong && (one.startsWith(first) || one.endsWith(last))) similar.set(one, null);
  }
  const close = [...similar.fuzzyGet(word, 2)]
    // Two swapped letters are one typo, although they are two edits.
    .map(([one, [, edits]]) => ({ one, typos: sorted(one) === sorted(word) ? 1 : edits }))
    .filter(({ one, typos }) => typos <= (word.length < TWO_TYPOS_FROM ? 1 : 2) && isUsed(one));
  const fewest = Math.min(...close.map(({ typos }) => typos));
  const meant = close.filter(({ typos }) => typos === fewest).map(({ one }) => one);
  const longer = vocabulary.filter((one) => one.includes(word)).sort();
  for (const one of longer) if (meant.length < MAX_CORRECTIONS && isUsed(one)) meant.push(one);
  return meant.sort();
}

/** The uses of each word in these notes. A word that has none is joined by its corrections. */
export function findWords(
  notes: readonly Note[],
  terms: Terms,
  words: readonly string[],
): Map<string, Use[]> {
  const listed = new Set(notes);
  const isListed = ({ note }: Use): boolean => listed.has(note);
  const isUsed = (word: string): boolean => terms.uses(word, (one) => one === word).some(isListed);
  const usesOf = (word: string): Use[] => {
    const matches = (one: string) =>
      (isPrefix(word) && one.startsWith(word)) || isFormOf(word, one);
    return terms.uses(rootOf(word), matches).filter(isListed);
  };
  const found = new Map(words.map((word) => [word, usesOf(word)]));
  for (const word of words.filter((one) => found.get(one)?.length === 0)) {
    for (const meant of corrections(word, terms.vocabulary(), isUsed))
      found.set(meant, usesOf(meant));
  }
  return found;
}
