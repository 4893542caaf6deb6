import type { Context, Report } from "@peaks/runtime-fs";
import SearchableMap from "minisearch/SearchableMap";
import { type Lexicon, readLexicon } from "./lexicon.js";
import type { Label } from "./list.js";
import { DEFAULT_BUDGET_TOKENS, labelOf, shorten, summaryOf, withinBudget } from "./list.js";
import { type Note, ofKind } from "./note.js";
import { rank, type Term } from "./rank.js";
import { bodyOf, readStore } from "./store.js";
import { formsOf, queryWords, rootOf, UNSPACED } from "./words.js";

const SHORTEST_PREFIX = 3;
const SHORTEST_MISSPELLING = 4;
const TWO_TYPOS_FROM = 7;
const MAX_CORRECTIONS = 8;

/** Whether a word also finds the longer ones that begin with it. */
const isPrefix = (word: string): boolean => word.length >= SHORTEST_PREFIX || UNSPACED.test(word);
const sorted = (word: string): string => [...word].sort().join("");

/** What a word that no note has may have meant: the closest words, and those that contain it. */
function corrections(word: string, lexicon: Lexicon): string[] {
  if (word.length < SHORTEST_MISSPELLING || word === word.toUpperCase()) return [];
  const vocabulary = lexicon.vocabulary();
  const isUsed = (each: string): boolean =>
    lexicon.find([each], (one) => one === each).words.length > 0;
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

/** A longer word that begins with the one that was typed counts for this much of it. */
const PREFIX_WEIGHT = 0.25;

/** What some words find: their own forms, and for less the longer words that begin with them. */
function lookUp(words: string[], lexicon: Lexicon): { terms: Term[]; spellings: string[] } {
  const [roots, forms] = [words.map(rootOf), words.map(formsOf)];
  const exact = lexicon.find(roots, (one) => forms.some((isForm) => isForm(one)));
  const prefixes = words.filter(isPrefix);
  const longer = lexicon.find(prefixes, (one) => !exact.words.includes(one));
  const terms = [{ strengths: exact.strengths, weight: 1 }];
  if (longer.words.length > 0) {
    // The exact matches count here too, so that a longer word never outranks the word itself.
    for (const [note, strength] of exact.strengths) longer.strengths.set(note, strength);
    terms.push({ strengths: longer.strengths, weight: exact.words.length > 0 ? PREFIX_WEIGHT : 1 });
  }
  return { terms, spellings: [...words, ...exact.words] };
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
  const lexicon = readLexicon(root, notes, wanted);
  const found = queryWords(query).map((word) => {
    const direct = lookUp([word], lexicon);
    const isUsed = direct.terms.some(({ strengths }) => strengths.size > 0);
    return isUsed ? direct : lookUp(corrections(word, lexicon), lexicon);
  });
  const ranked = rank(
    found.flatMap(({ terms }) => terms),
    wanted.length,
  );
  const words = new RegExp(found.flatMap(({ spellings }) => spellings).join("|"), "gi");
  const total = ranked.length;
  const results = withinBudget(
    options.budget === undefined ? ranked.slice(0, DEFAULT_RESULTS) : ranked,
    (note) => ({ ...labelOf(note), snippet: snippet(note, words) }),
    options.budget ?? DEFAULT_BUDGET_TOKENS,
    { total, warnings },
  );
  return { data: { total, results, omitted: total - results.length }, warnings };
}
