import type { Context, Report } from "@peaks/runtime-fs";
import { DEFAULT_BUDGET_TOKENS, withinBudget } from "./budget.js";
import { findWords } from "./find.js";
import { ofKind } from "./kinds.js";
import type { Label, Note } from "./note.js";
import { bodyOf, labelOf, shorten, summaryOf } from "./note.js";
import { rank } from "./rank.js";
import { readStore } from "./store.js";
import { readTerms } from "./terms.js";
import { queryWords } from "./words.js";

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
