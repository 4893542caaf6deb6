import SearchableMap from "minisearch/SearchableMap";
import { readNoteBytes } from "./files.js";
import { bodiesWith, finder, headOf, type Match, matchIn } from "./match.js";
import type { Note } from "./note.js";
import { edgeFrom } from "./words.js";

const SHORTEST_WORD = 4;
const TWO_SLIPS_FROM = 7;
const MAX_ALTERNATIVES = 8;

const sorted = (word: string): string => [...word].sort().join("");

/** Pieces of which one slip in a word leaves one whole. Only longer words of letters have them. */
function piecesOf(word: string): string[] {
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

/** Takes words that no note has for slips. Gives what each may have meant, and the notes with that. */
export function nearMisses(
  notes: readonly Note[],
  words: readonly string[],
): { spellings: string[][]; matches: Match[][] } {
  const pieces = words.flatMap(piecesOf);
  if (pieces.length === 0) return { spellings: [], matches: [] };
  const ends = new RegExp(pieces.join("|"), "gi");
  const readBody = bodiesWith(pieces);
  const vocabulary = new Set<string>();
  // The similar words of a body stand in for it afterwards, so that it is gone through only once.
  const digests = new Map<Note, string>();
  for (const note of notes) {
    const bytes = readNoteBytes(note.root, note.path);
    const inBody = wordsWith(ends, bytes ? readBody(bytes) : "");
    for (const word of [...wordsWith(ends, headOf(note)), ...inBody]) vocabulary.add(word);
    digests.set(note, inBody.join(" "));
  }
  const similarTo = (word: string): string[] =>
    [...vocabulary].filter((one) => piecesOf(word).some((end) => one.includes(end)));
  const spellings = words
    .map((word) => meantBy(word, similarTo(word)))
    .filter(({ length }) => length > 0);
  const matches = spellings
    .map(finder)
    .map((find) => [...digests].flatMap(([note, digest]) => matchIn(note, digest, find) ?? []));
  return { spellings, matches };
}
