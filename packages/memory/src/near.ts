import SearchableMap from "minisearch/SearchableMap";
import type { Match } from "./match.js";
import { ENOUGH_HITS, finder, headOf } from "./match.js";
import type { Note } from "./note.js";
import { decode } from "./raw.js";
import { edgeFrom } from "./words.js";

/** Raw runs of letters, in the order they were met, with their notes. A note is named once for each hit that counts. */
export type Sightings = Map<string, Note[]>;

const SHORTEST_WORD = 4;
const TWO_SLIPS_FROM = 7;
const MAX_ALTERNATIVES = 8;

const sorted = (word: string): string => [...word].sort().join("");

/** Pieces of which one slip in a word leaves one whole. Only longer words of letters have them. */
export function piecesOf(word: string): string[] {
  if (word.length < SHORTEST_WORD || word === word.toUpperCase()) return [];
  const half = Math.floor(word.length / 2);
  const ends = [word.slice(0, half), word.slice(-half)];
  if (word.length % 2 === 1) return ends;
  // Where the two ends meet, letters that changed places spoil both.
  return [...ends, word.slice(0, half - 1) + word[half] + word[half - 1] + word.slice(half + 1)];
}

/** The words of a text that hold one of the `ends`, in lower case. */
function wordsWith(ends: RegExp, text: string): string[] {
  const words: string[] = [];
  ends.lastIndex = 0;
  for (let hit = ends.exec(text); hit; hit = ends.exec(text)) {
    ends.lastIndex = edgeFrom(text, ends.lastIndex, 1);
    words.push(text.slice(edgeFrom(text, hit.index, -1), ends.lastIndex).toLowerCase());
  }
  return words;
}

/** What a word may have meant: the closest of the `similar` words, and those that contain it. */
function meantBy(word: string, similar: readonly string[]): string[] {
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

/** The notes that have one of the words in their head, or in a run that was met in their body. */
function matchesOf(
  words: readonly string[],
  notes: readonly Note[],
  runs: readonly { similar: string[]; places: Note[] }[],
): Match[] {
  const find = finder(words);
  const inBodies = new Map<Note, number>();
  for (const { similar, places } of runs) {
    const hit = find(similar.join(" "));
    if (hit) for (const note of places) inBodies.set(note, (inBodies.get(note) ?? 0) + hit.whole);
  }
  return notes.flatMap((note) => {
    const title = find(headOf(note));
    const whole = title?.whole ?? inBodies.get(note);
    return whole === undefined
      ? []
      : { note, inTitle: !!title, whole: Math.min(whole, ENOUGH_HITS) };
  });
}

/** Takes words that no note has for slips. Gives what each may have meant, and the notes with that. */
export function nearMisses(
  notes: readonly Note[],
  words: readonly string[],
  sightings: Sightings,
): { spellings: string[][]; matches: Match[][] } {
  const pieces = words.flatMap(piecesOf);
  if (pieces.length === 0) return { spellings: [], matches: [] };
  const ends = new RegExp(pieces.join("|"), "gi");
  const runs = [...sightings].map(([run, places]) => ({
    similar: wordsWith(ends, decode(run)),
    places,
  }));
  // The first words win a tie, so they are listed note by note.
  const byNote = new Map(notes.map((note) => [note, wordsWith(ends, headOf(note))]));
  for (const { similar, places } of runs) {
    for (const word of similar) if (places[0]) byNote.get(places[0])?.push(word);
  }
  const vocabulary = new Set([...byNote.values()].flat());
  const similarTo = (word: string): string[] =>
    [...vocabulary].filter((one) => piecesOf(word).some((end) => one.includes(end)));
  const spellings = words
    .map((word) => meantBy(word, similarTo(word)))
    .filter(({ length }) => length > 0);
  const matches = spellings.map((meant) => matchesOf(meant, notes, runs));
  return { spellings, matches };
}
