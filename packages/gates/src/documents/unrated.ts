import type { Line } from "@peaks/text";
import { ancestorsOf, type Doubt, type Entry, entriesOf, unstyled } from "./entries.js";
import { readFindings } from "./finding.js";
import { isResultItem } from "./results.js";
import { verdictLines } from "./review.js";

// No pattern can tell "each deploy drops what is left in the buffer" from an account of what was
// examined. So a document that says much in its own words has to rate what it found, or say that it
// found nothing.

/** Enough to say what was examined, and how. */
const MAX_UNRATED_WORDS = 50;

/** A path is no word. In a script without spaces, two characters are one. */
function countWords(text: string): number {
  return text
    .replace(/[\u3040-\uD7FF]{1,2}/g, " word ")
    .split(/\s+/)
    .filter((word) => /[a-z\u00C0-\u1FFF]/i.test(word) && !/\w[./]\w/.test(word)).length;
}

const FAULTS = "(finding|issue|problem|bug|concern|defect|fault|blocker|vulnerabilit(y|ie))s?";
const FOUND_NOTHING = new RegExp(
  `\\b(no|zero|0) (\\S+ ){0,3}${FAULTS}\\b|\\b${FAULTS}( found)?\\W+(none|0)\\b|\\bfound (nothing|none)\\b|\\b(nothing|none) (\\w+ )?(found|wrong|to (report|fix|flag))\\b|^none\\W*$`,
  "i",
);

/** The longest line of a document that says much, and neither rates a finding nor says that it has none. */
export function unratedDoubts(lines: readonly Line[]): Doubt[] {
  const verdicts = new Set(verdictLines(lines).map(({ line }) => line));
  const isFree = (entry: Entry): boolean =>
    entry.kind !== "heading" &&
    !verdicts.has(entry.line) &&
    ![entry, ...ancestorsOf(entry)].some(isResultItem);
  const entries = entriesOf(lines);
  const free = entries.filter(isFree).map(({ line, text }) => ({ line, words: countWords(text) }));
  if (free.reduce((sum, { words }) => sum + words, 0) <= MAX_UNRATED_WORDS) return [];
  if (readFindings(lines).rates || entries.some(({ text }) => FOUND_NOTHING.test(unstyled(text))))
    return [];
  const { line } = free.reduce((longest, each) => (each.words > longest.words ? each : longest));
  return [
    {
      line,
      problem: "is part of a long account that rates no finding",
      form: "each fault that the document tells of as `- [HIGH] src/a.ts:42 — what is wrong` (CRITICAL, HIGH, MED or LOW), or else the line `No findings`",
    },
  ];
}
