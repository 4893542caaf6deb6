import MiniSearch from "minisearch";
import { isPrefix } from "./find.js";
import type { Note } from "./note.js";
import type { Use } from "./terms.js";
import { isFormOf } from "./words.js";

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
export function rank(found: ReadonlyMap<string, Use[]>, total: number): Note[] {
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
