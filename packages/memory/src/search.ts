import type { Context, Report } from "@peaks/runtime-fs";
import MiniSearch from "minisearch";
import SearchableMap from "minisearch/SearchableMap";
import type { Label } from "./list.js";
import { DEFAULT_BUDGET_TOKENS, labelOf, shorten, summaryOf, withinBudget } from "./list.js";
import { type Note, ofKind } from "./note.js";
import { bodyOf, readStore } from "./store.js";
import { readTerms, type Terms, type Use } from "./terms.js";
import { isFormOf, queryWords, rootOf, UNSPACED } from "./words.js";

const SHORTEST_PREFIX = 3;
const SHORTEST_MISSPELLING = 4;
const TWO_TYPOS_FROM = 7;
const MAX_CORRECTIONS = 8;

/** Whether a word also finds the longer ones that begin with it. */
const isPrefix = (word: string): boolean => word.length >= SHORTEST_PREFIX || UNSPACED.test(word);
const sorted = (word: string): string => [...word].sort().join("");

/** What a word that no note has may have meant: the closest words, and those that contain it. */
function corrections(word: string, terms: Terms, isListed: (use: Use) => boolean): string[] {
  if (word.length < SHORTEST_MISSPELLING || word === word.toUpperCase()) return [];
  const vocabulary = terms.vocabulary();
  const isUsed = (each: string): boolean => terms.uses(each, (one) => one === each).some(isListed);
  // One typo leaves the first letter or the last two intact: "kurrency" still ends in "cy".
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
function findWords(notes: Note[], terms: Terms, words: string[]): Map<string, Use[]> {
  const listed = new Set(notes);
  const isListed = ({ note }: Use): boolean => listed.has(note);

  const usesOf = (word: string): Use[] => {
    const matches = (one: string) =>
      (isPrefix(word) && one.startsWith(word)) || isFormOf(word, one);
    return terms.uses(rootOf(word), matches).filter(isListed);
  };
  const found = new Map(words.map((word) => [word, usesOf(word)]));
  for (const word of words.filter((one) => found.get(one)?.length === 0)) {
    for (const meant of corrections(word, terms, isListed)) found.set(meant, usesOf(meant));
  }
  return found;
}

/** A note cut down to the words that can match. `text` holds those of the title too. */
interface Excerpt {
  title: string;
  text: string;
}

/** Each note's excerpt. `retries` goes in as the `retry` that was asked for, so both count as one. */
function excerpts(found: ReadonlyMap<string, Use[]>): Map<Note, Excerpt> {
  const query = [...found.keys()];
  const all = new Map<Note, Excerpt>();
  const forms = new Map<string, string>();
  for (const uses of found.values()) {
    // `authent` and `authentication` find the same uses, which must count once.
    const done = new Set(forms.keys());
    for (const { note, word, inTitle, count } of uses) {
      if (done.has(word)) continue;
      const form = forms.get(word) ?? `${query.find((one) => isFormOf(one, word)) ?? word} `;
      const excerpt = all.get(note) ?? { title: "", text: "" };
      if (inTitle) excerpt.title += form;
      excerpt.text += form.repeat(count || 1);
      forms.set(word, form);
      all.set(note, excerpt);
    }
  }
  return all;
}

/** The notes in which words were found, best first. `total` is how many notes were looked at. */
function rank(found: ReadonlyMap<string, Use[]>, total: number): Note[] {
  // Notes with the same excerpt have the same score, so they share one document.
  const documents = new Map<string, Excerpt & { id: string; notes: Note[] }>();
  for (const [note, excerpt] of excerpts(found)) {
    const id = `${excerpt.title}/${excerpt.text}`;
    if (!documents.get(id)?.notes.push(note)) documents.set(id, { id, notes: [note], ...excerpt });
  }
  const index = new MiniSearch({ fields: ["title", "text"], tokenize: (text) => text.split(" ") });
  index.addAll([...documents.values()]);
  const results = index.search([...found.keys()].join(" "), {
    prefix: isPrefix,
    weights: { prefix: 0.1, fuzzy: 0 },
    boost: { title: 3 },
    // The documents tell neither how rare a word is among all notes, nor how long a note is.
    boostTerm: (word) => Math.log(2 + total / (found.get(word)?.length || 1)),
    bm25: { k: 1.2, b: 0, d: 0.5 },
  });
  // Ties are settled here, so that the order in which notes were cached changes nothing.
  const byTitle = (a: Note, b: Note) =>
    a.title.length - b.title.length || (a.path < b.path ? -1 : 1);
  return results
    .sort((a, b) => b.score - a.score || (a.id < b.id ? -1 : 1))
    .flatMap(({ id }) => documents.get(id)?.notes.sort(byTitle) ?? []);
}

export interface SearchOptions {
  kind?: string;
  /** In tokens. Without one, the ten best results are given. */
  budget?: number;
}

export interface Found {
  total: number;
  results: (Label & { snippet: string })[];
  omitted: number;
}

const DEFAULT_RESULTS = 10;
const SNIPPET_LEAD = 40;

/** The text around the first of the `words` in the note's body. */
function snippet(note: Note, words: RegExp): string {
  const body = bodyOf(note);
  // Two lower-case letters in a row are the middle of a word: `cart` is not in `Descartes`.
  const startsWord = ({ index }: RegExpExecArray): boolean =>
    !/[a-z]{2}/.test(body.slice(index - 1, index + 1));
  const at = [...body.matchAll(words)].find(startsWord)?.index;
  if (at === undefined) return summaryOf(note);
  if (at <= SNIPPET_LEAD) return shorten(body);
  // Start after a space if there is one, and never inside a surrogate pair.
  const lead = body.slice(at - SNIPPET_LEAD, at).replace(/^\S*\s|^[\uDC00-\uDFFF]/, "");
  return shorten(`…${lead}${body.slice(at, at + 1000)}`);
}

/** The notes that match a query, best first. */
export function searchMemories(
  { root }: Context,
  query: string,
  options: SearchOptions = {},
): Report<Found> {
  const { notes, warnings } = readStore(root);
  const wanted = ofKind(notes, options.kind);
  const found = findWords(wanted, readTerms(root, notes), queryWords(query));
  const ranked = rank(found, wanted.length);
  const spellings = new Set([...found.values()].flatMap((uses) => uses.map(({ word }) => word)));
  const words = new RegExp([...spellings].join("|"), "gi");
  const total = ranked.length;
  const results = withinBudget(
    options.budget === undefined ? ranked.slice(0, DEFAULT_RESULTS) : ranked,
    (note) => ({ ...labelOf(note), snippet: snippet(note, words) }),
    options.budget ?? DEFAULT_BUDGET_TOKENS,
    { total, warnings },
  );
  return { data: { total, results, omitted: total - results.length }, warnings };
}
