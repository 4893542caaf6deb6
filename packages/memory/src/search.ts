import type { Context, Report } from "@peaks/runtime-fs";
import { DEFAULT_BUDGET_TOKENS, withinBudget } from "./budget.js";
import { findWords } from "./find.js";
import type { Finder } from "./match.js";
import { finder } from "./match.js";
import { nearMisses } from "./near.js";
import type { Label, Note } from "./note.js";
import { bodyOf, labelOf, shorten, summaryOf } from "./note.js";
import { rank } from "./rank.js";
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

function snippet(note: Note, find: Finder): string {
  const body = bodyOf(note);
  const at = find(body)?.at;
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
  const words = queryWords(query);
  const {
    notes,
    warnings,
    matches: exact,
    sightings,
  } = findWords(root, words, { kind: options.kind, slips: true });
  const near = nearMisses(
    notes,
    words.filter((_, at) => exact[at]?.length === 0),
    sightings,
  );
  const ranked = rank([...exact, ...near.matches].filter(({ length }) => length > 0));
  const find = finder([...words, ...near.spellings.flat()]);
  const total = ranked.length;
  const results = withinBudget(
    options.budget === undefined ? ranked.slice(0, DEFAULT_RESULTS) : ranked,
    (note) => ({ ...labelOf(note), snippet: snippet(note, find) }),
    options.budget ?? DEFAULT_BUDGET_TOKENS,
    { total, warnings },
  );
  return { data: { total, results, omitted: total - results.length }, warnings };
}
