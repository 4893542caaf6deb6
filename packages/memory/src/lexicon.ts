import { readCache, stampOf, writeCache } from "@peaks/runtime-fs/cache";
import { redact } from "@peaks/text";
import * as v from "valibot";
import { bodyIn, type Note } from "./note.js";
import { readNoteBytes } from "./store.js";
import { tokenize, UNSPACED } from "./words.js";

// Tokenizing thousands of notes takes seconds, and so does loading a whole MiniSearch index. This
// cache says which notes use which word, and a search decodes only the lines that it needs.
//
// Line 0 is a JSON list of the versions of notes that were indexed, and line 1 the vocabulary. The
// others hold entries such as `;invoice:1a,2f`, spread over the lines by the word's first letter.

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

const CACHE = "memory-terms.v1";
const WORD_LINES = 128;
/** Indexing this many notes at a time keeps the memory use low. */
const BATCH = 500;

// A use is stored as one number: the note's place in line 0 times 8, plus its strength.
const MAX_COUNT = 3;
export const IN_TITLE = 4;
const PER_NOTE = 8;

const Keys = v.fallback(v.pipe(v.string(), v.parseJson(), v.array(v.string())), () => []);
const keyOf = ({ stamp, name }: Note): string => `${stamp}:${name}`;
const lineOf = (word: string): number => 2 + (word.charCodeAt(0) % WORD_LINES);

function splitLines(content: Buffer = Buffer.alloc(0)): Buffer[][] {
  let start = 0;
  return Array.from({ length: 2 + WORD_LINES }, () => {
    const line = content.subarray(start, Math.max(start, content.indexOf("\n", start)));
    start += line.length + 1;
    return [line];
  });
}

/** Appends the notes to `keys`, and gives the uses of each of their words. Secrets are left out. */
function indexNotes(notes: readonly Note[], keys: string[]): Map<string, number[]> {
  const index = new Map<string, number[]>();
  for (const note of notes) {
    const { root, path, title, name, description = "" } = note;
    const bytes = readNoteBytes(root, path) ?? Buffer.alloc(0);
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
  return index;
}

/** Appends the notes to `keys`, and their words to `lines`. */
function append(lines: Buffer[][], keys: string[], notes: readonly Note[]): void {
  const vocabulary = new Set(lines[1]?.join("").split(" "));
  for (let from = 0; from < notes.length; from += BATCH) {
    const entries = lines.map((): string[] => []);
    for (const [word, uses] of indexNotes(notes.slice(from, from + BATCH), keys)) {
      entries[lineOf(word)]?.push(`;${word}:${uses.map((use) => use.toString(36))}`);
      if (!UNSPACED.test(word)) vocabulary.add(word);
    }
    for (const [at, line] of lines.entries()) line.push(Buffer.from(entries[at]?.join("") ?? ""));
  }
  lines[0] = [Buffer.from(JSON.stringify(keys.map(redact)))];
  lines[1] = [Buffer.from([...vocabulary].join(" "))];
}

/** The words of the `listed` notes as they are now. Any of the `notes` that the cache lacks is added to it. */
export function readLexicon(root: string, notes: readonly Note[], listed = notes): Lexicon {
  let lines = splitLines(readCache(root, CACHE));
  const text = (line: number): string => lines[line]?.join("") ?? "";
  let keys = v.parse(Keys, text(0));
  // Older versions of notes are skipped, not removed, until they are half of the cache.
  if (keys.length > 2 * notes.length) [lines, keys] = [splitLines(), []];
  const places = new Map(keys.map((key, place) => [key, place]));
  const shown = listed === notes ? undefined : new Set(listed);
  const indexed: (Note | undefined)[] = [];
  const fresh: Note[] = [];
  for (const note of notes) {
    const place = places.get(keyOf(note)) ?? keys.length + fresh.push(note) - 1;
    indexed[place] = !shown || shown.has(note) ? note : undefined;
  }
  if (fresh.length > 0) {
    append(lines, keys, fresh);
    writeCache(root, CACHE, Buffer.concat(lines.flatMap((line) => [...line, Buffer.from("\n")])));
  }
  return {
    vocabulary: () => text(1).split(" "),
    find(starts, wanted) {
      const [words, strengths] = [new Set<string>(), new Map<Note, number>()];
      // Words hold only letters and digits, so there is nothing to escape.
      const entriesOf = (start: string) => [
        ...text(lineOf(start)).matchAll(new RegExp(`;(${start}[^:]*):([^;]*)`, "g")),
      ];
      const entries = starts.flatMap(entriesOf);
      // A word has an entry for each batch of notes, and is judged once.
      const chosen = new Set([...new Set(entries.map(([, word = ""]) => word))].filter(wanted));
      for (const [, word = "", list = ""] of entries) {
        if (!chosen.has(word)) continue;
        list.split(",").forEach((digits) => {
          const use = Number.parseInt(digits, 36);
          const note = indexed[Math.floor(use / PER_NOTE)];
          if (!note) return;
          words.add(word);
          strengths.set(note, Math.max(use % PER_NOTE, strengths.get(note) ?? 0));
        });
      }
      return { words: [...words], strengths };
    },
  };
}
