import type { Note } from "./note.js";
import { edgeFrom, isEdge } from "./words.js";

/** Where a word is in a text. */
export interface Hit {
  /** The first place. */
  at: number;
  /** How often it stands as a whole word, counted up to a few. With none, it only begins a word. */
  whole: number;
}

export type Finder = (text: string) => Hit | undefined;

/** A hit in a note's title or, failing that, in its body. */
export interface Match extends Pick<Hit, "whole"> {
  note: Note;
  inTitle: boolean;
}

type Likeness = "whole" | "prefix" | "other";

export const ENOUGH_HITS = 3;
const SHORTEST_PREFIX = 3;
const ENDING = /(?:([bdgmnprt])\1(?:ing|ed)|ing|i?e[sd]?|(?<!s)s|y)$/;

/** The part of an English word that its plural and its tenses share. */
export function stemOf(word: string): string {
  const stem = word.replace(ENDING, "$1");
  // Three letters are too few to tell `notes` from `not`.
  if (stem.length > 3 || (stem.length === 3 && /(?:ing|ed|xes)$/.test(word))) return stem;
  return word.replace(/(?<=..[^s])s$/, "");
}

/** Finds any of these words, in any case or inflection, at the start of a word of the text. */
export function finder(words: readonly string[]): Finder {
  const stems = words.map(stemOf);
  const prefixes = words.filter((word) => word.length >= SHORTEST_PREFIX);
  // Words hold only letters and digits, so there is nothing to escape.
  const pattern = new RegExp(stems.join("|"), "gi");
  const classify = (word: string): Likeness => {
    if (words.includes(word) || stems.includes(stemOf(word))) return "whole";
    return prefixes.some((prefix) => word.startsWith(prefix)) ? "prefix" : "other";
  };
  const seen = new Map<string, Likeness>();
  return (text) => {
    let hit: Hit | undefined;
    pattern.lastIndex = 0;
    for (let found = pattern.exec(text); found; found = pattern.exec(text)) {
      if (!isEdge(text, found.index)) continue;
      const word = text.slice(found.index, edgeFrom(text, pattern.lastIndex, 1));
      if (!seen.has(word)) seen.set(word, classify(word.toLowerCase()));
      if (seen.get(word) === "other") continue;
      hit ??= { at: found.index, whole: 0 };
      if (seen.get(word) === "whole" && ++hit.whole === ENOUGH_HITS) break;
    }
    return hit;
  };
}

/** Everything that says what a note is about, other than its body. */
export function headOf({ title, name, description = "" }: Note): string {
  return `${title}\n${name}\n${description}`;
}
