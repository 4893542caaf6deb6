import type { Note } from "./note.js";

/** One thing that a query looks for. */
export interface Term {
  /**
   * How strongly each note that has it uses it. Title and body are weighed together: apart, a word
   * that is in every body would count as rare among the titles.
   */
  strengths: ReadonlyMap<Note, number>;
  /** Its share in the score. A word as it was typed has 1. */
  weight: number;
}

/** The notes that have any of the terms, best first by BM25. `total` is how many were looked at. */
export function rank(terms: readonly Term[], total: number): Note[] {
  const scores = new Map<Note, number>();
  for (const { strengths, weight } of terms) {
    const rarity = Math.log((total + 1) / (strengths.size + 0.5));
    // The strongest use counts for under twice the weakest, so it is rarity that decides.
    strengths.forEach((strength, note) => {
      scores.set(note, (scores.get(note) ?? 0) + (weight * rarity * strength) / (strength + 1));
    });
  }
  // Ties are settled here, so that the order in which notes were cached changes nothing.
  return Array.from(scores, ([note, score]) => ({ note, score }))
    .sort(
      (a, b) =>
        b.score - a.score ||
        a.note.title.length - b.note.title.length ||
        (a.note.path < b.note.path ? -1 : 1),
    )
    .map(({ note }) => note);
}
