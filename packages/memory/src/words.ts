const stopWords = new Set(
  `a about an and are as at be by can do does for from how i if in into is it its my no not of on or
   our should so that the their this to was we what when where which why will with you`.split(
    /\s+/,
  ),
);

const MAX_WORDS = 24;

/** Thai, kana, Chinese characters and Hangul, in which words are not set apart by spaces alone. */
const UNSPACED = /([\u0E00-\u0E7F\u3041-\u30FA\u30FC\u3400-\u9FFF\uAC00-\uD7AF]+)/;

const LOWER = 1;
const UPPER = 2;

/** A digit counts as lower case. A letter of a script without case is neither. */
function caseAt(text: string, at: number): number {
  const code = text.charCodeAt(at);
  if ((code >= 97 && code <= 122) || (code >= 48 && code <= 57)) return LOWER;
  if (code < 128) return code >= 65 && code <= 90 ? UPPER : 0;
  const letter = text.charAt(at);
  if (letter !== letter.toUpperCase()) return LOWER;
  return letter === letter.toLowerCase() ? 0 : UPPER;
}

/** Whether a word begins or ends at `at`. The parts of `parseHTTPDate` and `snake_case` are words. */
export function isEdge(text: string, at: number): boolean {
  const before = caseAt(text, at - 1);
  const after = caseAt(text, at);
  if (after === LOWER) return before === 0;
  return after !== UPPER || before !== UPPER || /^[a-z]{2}/.test(text.slice(at + 1, at + 3));
}

const MAX_WORD_LENGTH = 64;

/** The nearest edge of a word from `at`, going by `step`. */
export function edgeFrom(text: string, at: number, step: 1 | -1): number {
  let edge = at;
  while (!isEdge(text, edge) && Math.abs(edge - at) < MAX_WORD_LENGTH) edge += step;
  return edge;
}

function parts(word: string): string[] {
  const found: string[] = [];
  for (let start = 0, end = 0; start < word.length; start = end) {
    end = edgeFrom(word, start + 1, 1);
    found.push(word.slice(start, end));
  }
  return found;
}

/** Text without spaces is looked up in overlapping pairs of characters. */
function pairs(run: string): string[] {
  return run.length < 3 ? [run] : [...run.slice(1)].map((_, at) => run.slice(at, at + 2));
}

function wordsOfRun(run: string): string[] {
  if (UNSPACED.test(run)) return pairs(run);
  return /[a-z]/.test(run) ? [run, ...parts(run).filter((part) => part.length > 1)] : [run];
}

/** What to look for, in lower case. An identifier counts whole and in parts. */
export function queryWords(query: string): string[] {
  const text = query.slice(0, 1000).normalize("NFKC");
  const letters = /^[ -~]*$/.test(text) ? /[a-z\d]+/gi : /[\p{L}\p{M}\p{N}]+/gu;
  const runs = (text.match(letters) ?? []).flatMap((run) => run.split(UNSPACED)).filter(Boolean);
  const words = [...new Set(runs.flatMap(wordsOfRun).map((word) => word.toLowerCase()))];
  const telling = words.filter((word) => !stopWords.has(word));
  return (telling.length > 0 ? telling : words).slice(0, MAX_WORDS);
}
