import { stemmer } from "stemmer";

const stopWords = new Set(
  `a about an and are as at be by can do does for from how i if in into is it its my no not of on or
   our should so that the their this to was we what when where which why will with you`.split(
    /\s+/,
  ),
);

const MAX_WORDS = 24;
/** Anything longer is data, such as base64. */
const MAX_WORD_LENGTH = 64;

/** Thai, kana, Chinese characters and Hangul, in which words are not set apart by spaces alone. */
export const UNSPACED: RegExp = /([\u0E00-\u0E7F\u3041-\u30FA\u30FC\u3400-\u9FFF\uAC00-\uD7AF]+)/;

/** Where the parts of an identifier meet: `parse|HTTP|Date`. */
const HUMP = /(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/;

/**
 * A text's words in lower case. An identifier counts whole and in parts. Text without spaces gives
 * each character with the next: 购物车 is 购物, 物车 and 车.
 */
export function tokenize(text: string): string[] {
  // The pattern for every script takes milliseconds to compile, which most queries can skip.
  const runs = /^[\n -~]*$/.test(text)
    ? text.match(/[a-z\d]+/gi)
    : text
        .normalize("NFKC")
        .split(UNSPACED)
        .join(" ")
        .match(/[\p{L}\p{M}\p{N}]+/gu);
  const words: string[] = [];
  for (const run of runs ?? []) {
    if (UNSPACED.test(run)) {
      for (let at = 0; at < run.length; at++) words.push(run.slice(at, at + 2));
    } else if (run.length <= MAX_WORD_LENGTH) {
      const word = run.toLowerCase();
      const parts = word === run ? [] : run.split(HUMP);
      words.push(word);
      if (parts.length > 1) words.push(...parts.map((part) => part.toLowerCase()));
    }
  }
  return words;
}

/** Particles that join the words on either side of them, as "of" does. */
const PARTICLE = /[的了和の]/;

/** Whether a pair is only a particle and the edge of a word beside it, as 车的 is in 购物车的. */
function isSeam(pair: string, before = "", after = ""): boolean {
  const [first = "", second = ""] = pair;
  const isWord = (other: string): boolean => other.length === 2 && !PARTICLE.test(other);
  if (PARTICLE.test(second)) return isWord(before) && before.endsWith(first);
  return PARTICLE.test(first) && second !== "" && isWord(after) && after.startsWith(second);
}

/** What to look for. Stop words count only in a query that has no others. */
export function queryWords(query: string): string[] {
  // The pair 物车 already covers the 车 that follows it.
  const words = tokenize(query.slice(0, 1000)).filter((word, at, all) => {
    return !(word.length === 1 && UNSPACED.test(word) && all[at - 1]?.endsWith(word));
  });
  const telling = words.filter(
    (word, at) => !stopWords.has(word) && !isSeam(word, words[at - 1], words[at + 1]),
  );
  return [...new Set(telling.length > 0 ? telling : words)].slice(0, MAX_WORDS);
}

/** Gives a test for the words that differ from this one at most in an English ending, as `retry` and `retries` do. */
export function formsOf(word: string): (other: string) => boolean {
  const stem = stemmer(word);
  return (other) => other === word || stemmer(other) === stem;
}

/** How every form of a word begins: `retr` for `retries`, as its stem `retri` would miss `retry`. */
export function rootOf(word: string): string {
  return word.slice(0, Math.max(2, stemmer(word).length - 1));
}
