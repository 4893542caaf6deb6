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

/** A word in one note. */
export interface Use {
  note: Note;
  word: string;
  /** Whether it is in the title, the name or the description. */
  inTitle: boolean;
  /** How often the body has it, up to `MAX_COUNT`. */
  count: number;
}

export interface Terms {
  /** The uses of the words that begin with `start` and pass `wanted`. */
  uses(start: string, wanted: (word: string) => boolean): Use[];
  /** The words of scripts that use spaces. Some may be from notes that have changed since. */
  vocabulary(): string[];
}

const CACHE = "memory-terms.v1";
const WORD_LINES = 128;
/** Indexing this many notes at a time keeps the memory use low. */
const BATCH = 500;

// A use is stored as one number: the note's place in line 0 times 8, plus 4 if in the title, plus the count.
const MAX_COUNT = 3;
const IN_TITLE = 4;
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

/** The words of the notes as they are now. Those that the cache lacks are indexed and added to it. */
export function readTerms(root: string, notes: readonly Note[]): Terms {
  let lines = splitLines(readCache(root, CACHE));
  const text = (line: number): string => lines[line]?.join("") ?? "";
  let keys = v.parse(Keys, text(0));
  // Older versions of notes are skipped, not removed, until they are half of the cache.
  if (keys.length > 2 * notes.length) [lines, keys] = [splitLines(), []];
  const places = new Map(keys.map((key, place) => [key, place]));
  const indexed: Note[] = [];
  const fresh: Note[] = [];
  for (const note of notes)
    indexed[places.get(keyOf(note)) ?? keys.length + fresh.push(note) - 1] = note;
  if (fresh.length > 0) {
    append(lines, keys, fresh);
    writeCache(root, CACHE, Buffer.concat(lines.flatMap((line) => [...line, Buffer.from("\n")])));
  }
  return {
    vocabulary: () => text(1).split(" "),
    uses(start, wanted) {
      const uses: Use[] = [];
      // Words hold only letters and digits, so there is nothing to escape.
      const entry = new RegExp(`;(${start}[^:]*):([^;]*)`, "g");
      const entries = [...text(lineOf(start)).matchAll(entry)];
      // Sorted by word, as the order in the cache depends on which notes came first.
      for (const [, word = "", list = ""] of entries.sort(([a], [b]) => (a < b ? -1 : 1))) {
        for (const digits of wanted(word) ? list.split(",") : []) {
          const use = Number.parseInt(digits, 36);
          const note = indexed[Math.floor(use / PER_NOTE)];
          const inTitle = use % PER_NOTE >= IN_TITLE;
          if (note) uses.push({ note, word, inTitle, count: use % IN_TITLE });
        }
      }
      return uses;
    },
  };
}
