import type { Context, Report } from "@peaks/runtime-fs";
import { DEFAULT_BUDGET_TOKENS, withinBudget } from "./budget.js";
import { type Finder, finder, findMatches, type Match, stemOf } from "./match.js";
import { endsOf, nearMisses } from "./near.js";
import { type Label, labelOf, type Note, shorten, summaryOf } from "./note.js";
import { rank } from "./rank.js";
import { readStore } from "./store.js";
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

/**
 * Each word's matches, and every spelling that was looked for. A word that no note has is taken for
 * a slip, at the cost of reading the notes again.
 */
function matchWords(
  root: string,
  words: readonly string[],
  kind?: string,
): { matches: Match[][]; spellings: string[]; warnings: string[] } {
  const { notes, warnings } = readStore(root, { kind, pieces: words.map(stemOf) });
  const exact = words.map((word) => findMatches(notes, [word]));
  const slips = words.filter((_, at) => exact[at]?.length === 0);
  const pieces = slips.flatMap(endsOf);
  const again = pieces.length > 0 ? readStore(root, { kind, pieces }).notes : [];
  const meant = slips.map((word) => nearMisses(again, word));
  const all = [...exact, ...meant.map((near) => findMatches(again, near))];
  const matches = all.filter(({ length }) => length > 0);
  return { matches, spellings: [...words, ...meant.flat()], warnings };
}

function snippet(note: Note, find: Finder): string {
  const at = find(note.body)?.at;
  if (at === undefined) return summaryOf(note);
  if (at <= SNIPPET_LEAD) return shorten(note.body);
  // Start after a space if there is one, and never inside a surrogate pair.
  const lead = note.body.slice(at - SNIPPET_LEAD, at).replace(/^\S*\s|^[\uDC00-\uDFFF]/, "");
  return shorten(`…${lead}${note.body.slice(at, at + 1000)}`);
}

/** The notes that match a query, best first. */
export function searchMemories(
  { root }: Context,
  query: string,
  options: SearchOptions = {},
): Report<Found> {
  const { matches, spellings, warnings } = matchWords(root, queryWords(query), options.kind);
  const ranked = rank(matches);
  const find = finder(spellings);
  const total = ranked.length;
  const results = withinBudget(
    options.budget === undefined ? ranked.slice(0, DEFAULT_RESULTS) : ranked,
    (note) => ({ ...labelOf(note), snippet: snippet(note, find) }),
    options.budget ?? DEFAULT_BUDGET_TOKENS,
    { total, warnings },
  );
  return { data: { total, results, omitted: total - results.length }, warnings };
}
