import { readListed } from "@peaks/runtime-fs";
import { stampOf } from "@peaks/runtime-fs/cache";
import { redact } from "@peaks/text";
import { bodyIn, type Note } from "./note.js";
import { type Pages, readPages, writePages } from "./paged-cache.js";
import { noteId } from "./store.js";
import { tokenize, UNSPACED } from "./words.js";

// Tokenizing thousands of notes takes seconds, and so does loading a whole MiniSearch index. This
// cache says which notes use which word, and a search reads only the lines that it needs.
//
// Line 0 has the versions of notes that were indexed, each before a NUL, and line 1 the vocabulary.
// The others hold entries such as `;invoice:AAAu`, spread over the lines by the word's first letter.

/** Some words that are in use. */
export interface Uses {
  words: string[];
  /** Each note's strongest use: how often its body has the word, up to three, plus `IN_TITLE` if its title, name or description does. */
  strengths: Map<Note, number>;
}

export interface Lexicon {
  /** The uses of the words that begin with one of `starts` and pass `wanted`. */
  find(starts: readonly string[], wanted: (word: string) => boolean): Uses;
  /** The words of scripts that use spaces. Some may be from notes that have changed since. */
  vocabulary(): string[];
}

const CACHE = "memory-terms.v3";
const WORD_LINES = 128;
/** Storing a batch of notes once it has this many different words keeps the memory use low. */
const BATCH_WORDS = 80_000;

// A use is stored as three bytes, in base64: the note's place in line 0 times 8, plus its strength.
const MAX_COUNT = 3;
export const IN_TITLE = 4;
const PER_NOTE = 8;
const USE_BYTES = 3;

/** A note goes by the name in its file, or else by its id, and the name is indexed too. */
const keyOf = ({ stamp, name, path }: Note): string =>
  name === noteId(path) ? stamp : `${stamp}*`;
const lineOf = (word: string): number => 2 + (word.charCodeAt(0) % WORD_LINES);

/** Appends a note to `keys`, and the uses of its words to `index`. Secrets are left out. */
function indexNote(index: Map<string, number[]>, keys: string[], note: Note): void {
  const { root, path, title, name, description = "" } = note;
  const bytes = readListed(root, path) ?? Buffer.alloc(0);
  const base = keys.length * PER_NOTE;
  // A note that was edited a moment ago must not be filed under its earlier stamp.
  keys.push(stampOf(path, bytes) === note.stamp ? keyOf(note) : "");
  for (const word of new Set(tokenize(redact(`${title}\n${name}\n${description}`)))) {
    if (!index.get(word)?.push(base + IN_TITLE)) index.set(word, [base + IN_TITLE]);
  }
  for (const word of tokenize(redact(bodyIn(bytes)))) {
    const uses = index.get(word);
    const last = uses?.at(-1) ?? -1;
    if (!uses) index.set(word, [base + 1]);
    else if (last < base) uses.push(base + 1);
    else if (last % IN_TITLE < MAX_COUNT) uses[uses.length - 1] = last + 1;
  }
}

/** Appends the notes to `keys`, and their words to `lines`. */
function append(lines: Buffer[][], keys: string[], notes: readonly Note[]): void {
  const vocabulary = new Set(lines[1]?.join("").split(" "));
  const batch = new Map<string, number[]>();
  for (const note of notes) {
    indexNote(batch, keys, note);
    if (batch.size < BATCH_WORDS && note !== notes.at(-1)) continue;
    const entries = lines.map((): string[] => []);
    for (const [word, uses] of batch) {
      const bytes = Buffer.allocUnsafe(uses.length * USE_BYTES);
      uses.forEach((use, at) => void bytes.writeUIntBE(use, at * USE_BYTES, USE_BYTES));
      entries[lineOf(word)]?.push(`;${word}:${bytes.toString("base64")}`);
      if (!UNSPACED.test(word)) vocabulary.add(word);
    }
    for (const [at, line] of lines.entries()) line.push(Buffer.from(entries[at]?.join("") ?? ""));
    batch.clear();
  }
  lines[0] = [Buffer.from(keys.map((key) => `${redact(key)}\0`).join(""))];
  lines[1] = [Buffer.from([...vocabulary].join(" "))];
}

interface Index {
  lines: Pages;
  /** The note at each place of line 0, if it is still as it was then. */
  notes: Note[];
}

/** The saved index, with the notes that it lacks added. Without `saved` it is made anew. */
function openIndex(root: string, notes: readonly Note[], saved?: Pages): Index {
  const keys = saved?.(0)?.toString().split("\0").slice(0, -1) ?? [];
  // Older versions of notes are skipped, not removed, until they are half of the cache.
  if (saved && (keys.length === 0 || keys.length > 2 * notes.length)) return openIndex(root, notes);
  const places = new Map<string, number>();
  keys.forEach((key, place) => void places.set(key, place));
  const indexed: Note[] = [];
  const fresh: Note[] = [];
  for (const note of notes)
    indexed[places.get(keyOf(note)) ?? keys.length + fresh.push(note) - 1] = note;
  if (saved && fresh.length === 0) return { lines: saved, notes: indexed };
  const lines = Array.from({ length: 2 + WORD_LINES }, (_, at) => [saved?.(at) ?? []].flat());
  if (saved && lines.some((line) => line.length === 0)) return openIndex(root, notes);
  append(lines, keys, fresh);
  const pages = lines.map((line) => Buffer.concat(line));
  if (fresh.length > 0) writePages(root, CACHE, pages);
  return { lines: (at) => pages[at], notes: indexed };
}

/** The words of the `listed` notes as they are now. The cache is brought up to date for all the `notes`. */
export function readLexicon(
  root: string,
  notes: readonly Note[],
  listed: readonly Note[] = notes,
): Lexicon {
  const shown = listed === notes ? undefined : new Set(listed);
  let index = openIndex(root, notes, readPages(root, CACHE));
  const text = (at: number): string => {
    const line = index.lines(at);
    if (!line) index = openIndex(root, notes);
    return String(line ?? index.lines(at));
  };
  return {
    vocabulary: () => text(1).split(" "),
    find(starts, wanted) {
      const [words, strengths] = [new Set<string>(), new Map<Note, number>()];
      for (const start of starts) {
        // Words hold only letters and digits, so there is nothing to escape.
        const entries = text(lineOf(start)).matchAll(new RegExp(`;(${start}[^:]*):([^;]*)`, "g"));
        for (const { 1: word = "", 2: list = "" } of entries) {
          if (!wanted(word)) continue;
          const uses = Buffer.from(list, "base64");
          for (let at = 0; at < uses.length; at += USE_BYTES) {
            const use = uses.readUIntBE(at, USE_BYTES);
            const note = index.notes[Math.floor(use / PER_NOTE)];
            if (!note || shown?.has(note) === false) continue;
            words.add(word);
            if (use % PER_NOTE > (strengths.get(note) ?? 0)) strengths.set(note, use % PER_NOTE);
          }
        }
      }
      return { words: [...words], strengths };
    },
  };
}
