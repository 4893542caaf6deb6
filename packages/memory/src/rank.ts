import MiniSearch from "minisearch";
import type { Match } from "./match.js";
import type { Note } from "./note.js";

/** Any place in a title outweighs any number in a body. */
function weight({ inTitle, whole }: Match): number {
  if (inTitle) return whole > 0 ? 7 : 5;
  return 1 + whole;
}

/** The query's words are `a`, `b` and so on. */
const letter = (word: number): string => String.fromCharCode(97 + word);

/** The notes by their profile: a letter for each query word in them, repeated by its weight. */
function byProfile(matches: readonly Match[][]): Map<string, Note[]> {
  const profiles = new Map<string, { note: Note; profile: string }>();
  matches.forEach((ofWord, word) => {
    for (const match of ofWord) {
      const profile =
        (profiles.get(match.note.path)?.profile ?? "") + letter(word).repeat(weight(match));
      profiles.set(match.note.path, { note: match.note, profile });
    }
  });
  const groups = new Map<string, Note[]>();
  for (const { note, profile } of profiles.values()) {
    if (!groups.has(profile)) groups.set(profile, []);
    groups.get(profile)?.push(note);
  }
  return groups;
}

/**
 * Orders the notes that match each word of a query. Indexing every word of every note takes seconds,
 * and a saved index can fall behind the files. So MiniSearch is given only the words that were
 * found, once for all the notes that have them alike.
 */
export function rank(matches: readonly Match[][]): Note[] {
  const groups = byProfile(matches);
  const index = new MiniSearch({ fields: ["id"], tokenize: (profile) => [...profile] });
  index.addAll([...groups.keys()].map((id) => ({ id })));
  const commonest = Math.max(...matches.map(({ length }) => length));
  const results = index.search(matches.map((_, word) => letter(word)).join(""), {
    boostTerm: (_, word) => Math.log(1 + commonest / (matches[word]?.length || 1)),
    // `b` would correct for a note's length, of which this index knows nothing.
    bm25: { k: 4, b: 0, d: 0 },
  });
  return results.flatMap(({ id }) =>
    (groups.get(id) ?? []).sort((a, b) => a.title.length - b.title.length),
  );
}
