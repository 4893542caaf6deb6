import SearchableMap from "minisearch/SearchableMap";
import { headOf } from "./match.js";
import type { Note } from "./note.js";
import { edgeFrom } from "./words.js";

const SHORTEST_WORD = 4;
const TWO_SLIPS_FROM = 7;
const MAX_ALTERNATIVES = 8;

const sorted = (word: string): string => [...word].sort().join("");

/** A word's two ends, of which one slip cannot spoil both. Only longer words of letters have them. */
export function endsOf(word: string): string[] {
  if (word.length < SHORTEST_WORD || word === word.toUpperCase()) return [];
  const length = Math.floor((word.length - 1) / 2);
  return [word.slice(0, length), word.slice(-length)];
}

/** The words of the notes that hold either end of `word`. */
function similarWords(notes: readonly Note[], word: string): Set<string> {
  const ends = new RegExp(endsOf(word).join("|"), "gi");
  const found = new Set<string>();
  for (const text of notes.flatMap((note) => [headOf(note), note.body])) {
    ends.lastIndex = 0;
    for (let hit = ends.exec(text); hit; hit = ends.exec(text)) {
      ends.lastIndex = edgeFrom(text, ends.lastIndex, 1);
      found.add(text.slice(edgeFrom(text, hit.index, -1), ends.lastIndex));
    }
  }
  return new Set([...found].map((one) => one.toLowerCase()));
}

/** What a word that no note has may have meant: the closest words, and those that contain it. */
export function nearMisses(notes: readonly Note[], word: string): string[] {
  if (endsOf(word).length === 0) return [];
  const similar = [...similarWords(notes, word)];
  const vocabulary = SearchableMap.from<null>(similar.map((one) => [one, null]));
  const allowed = word.length < TWO_SLIPS_FROM ? 1 : 2;
  const close = [...vocabulary.fuzzyGet(word, 2)]
    // Two letters that changed places are one slip, although they are two edits.
    .map(([one, [, edits]]) => ({ one, slips: sorted(one) === sorted(word) ? 1 : edits }))
    .filter(({ slips }) => slips <= allowed);
  const fewest = Math.min(...close.map(({ slips }) => slips));
  const closest = close.filter(({ slips }) => slips === fewest).map(({ one }) => one);
  return [...closest, ...similar.filter((one) => one.includes(word))].slice(0, MAX_ALTERNATIVES);
}
