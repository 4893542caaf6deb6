import type { Context, Report } from "@peaks/runtime-fs";
import MiniSearch from "minisearch";
import { DEFAULT_BUDGET_TOKENS, withinBudget } from "./budget.js";
import { findMatches, type Match, stemOf } from "./match.js";
import { endsOf, nearMisses } from "./near.js";
import { type Label, labelOf, type Note, shorten, summaryOf } from "./note.js";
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

interface Candidate {
  id: number;
  note: Note;
  /** One letter for each query word in the note, repeated by its weight. */
  terms: string;
  /** Where the body first has a query word. */
  at?: number;
}

const DEFAULT_RESULTS = 10;
const SNIPPET_LEAD = 40;

/** Any place in a title outweighs any number in a body. */
function weight({ title, body }: Match): number {
  if (title) return (title.whole ? 7 : 5) + Number(body !== undefined);
  return 1 + (body?.whole ?? 0);
}

/** Each word's matches. One that no note has is taken for a slip, at the cost of reading again. */
function matchWords(
  root: string,
  words: readonly string[],
  kind?: string,
): { matches: Match[][]; warnings: string[] } {
  const { notes, warnings } = readStore(root, { kind, pieces: words.map(stemOf) });
  const exact = words.map((word) => findMatches(notes, [word]));
  const pieces = words.flatMap((word, at) => (exact[at]?.length ? [] : endsOf(word)));
  if (pieces.length === 0) return { matches: exact, warnings };
  const again = readStore(root, { kind, pieces }).notes;
  const matches = words.map((word, at) =>
    exact[at]?.length ? exact[at] : findMatches(again, nearMisses(again, word)),
  );
  return { matches, warnings };
}

/**
 * Indexing every word of every note takes seconds, and a saved index can fall behind the files. So
 * each search finds its own words in the notes, and MiniSearch indexes and ranks only those.
 */
function rank(matches: readonly Match[][]): Candidate[] {
  const candidates = new Map<string, Candidate>();
  const letters = matches.map((_, index) => String.fromCharCode(97 + index));
  for (const [index, ofWord] of matches.entries()) {
    for (const match of ofWord) {
      const { note } = match;
      const candidate = candidates.get(note.path) ?? { id: candidates.size, note, terms: "" };
      candidate.terms += letters[index]?.repeat(weight(match));
      candidate.at ??= match.body?.at;
      candidates.set(note.path, candidate);
    }
  }
  const all = [...candidates.values()];
  const index = new MiniSearch<Candidate>({ fields: ["terms"], tokenize: (terms) => [...terms] });
  index.addAll(all);
  // `b` would correct for a note's length, of which this index knows nothing.
  const results = index.search(letters.join(""), { bm25: { k: 4, b: 0, d: 0 } });
  const titleLength = (id: number): number => all[id]?.note.title.length ?? 0;
  return results
    .sort((a, b) => b.score - a.score || titleLength(a.id) - titleLength(b.id))
    .flatMap(({ id }) => all[id] ?? []);
}

function snippet({ note, at }: Candidate): string {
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
  const { matches, warnings } = matchWords(root, queryWords(query), options.kind);
  const ranked = rank(matches);
  const total = ranked.length;
  const results = withinBudget(
    options.budget === undefined ? ranked.slice(0, DEFAULT_RESULTS) : ranked,
    (candidate) => ({ ...labelOf(candidate.note), snippet: snippet(candidate) }),
    options.budget ?? DEFAULT_BUDGET_TOKENS,
    { total, warnings },
  );
  return { data: { total, results, omitted: total - results.length }, warnings };
}
