import { type Line, mentions } from "@peaks/text";
import { type Doubt, type Entry, entriesOf, unmarked, unstyled } from "./entries.js";
import { memoize } from "./memoize.js";

/** From gravest to best. */
export const verdicts = ["block", "return-to-rd", "warn", "pass"] as const;
export type Verdict = (typeof verdicts)[number];

const verdictWords = new Map<string, Verdict>([
  ["pass", "pass"],
  ["passed", "pass"],
  ["warn", "warn"],
  ["block", "block"],
  ["blocked", "block"],
  ["return-to-rd", "return-to-rd"],
]);

const KEY =
  /^(?:\d\. )?(?:(?:final|overall|qa|updated|revised|new|my|review|round \d+) ){0,2}(?:verdict|gateaction)(?: \([^)]*\))?(?: ?[:=|]| [—–-]|$) ?/i;

/** Words that make a pass a guess, wherever they stand. */
export const GUESS: RegExp =
  /\b((not|never) (yet |been |actually |fully )*(run|tested|tried|verified|checked|exercised)|(could|did|can) ?(not|n't) (be )?(run|test|try|verify|check)(ed)?|unable to (run|test|verify)|untested|unverified|I (assume|guess|believe)|I expect (it|this|that)|(was|is) skipped|no \w+ was (attempted|tried)|assum(ed|ing)|should (work|pass)|presumably|probably|in theory)\b/i;

/** What makes a pass conditional, right after it. */
export const CONDITION: RegExp =
  /^\W*(only |mostly |partial(ly)? ?)?(if|once|but|except|unless|provided|pending|subject to|as long as|on condition|conditional(ly)?|partial(ly)?|with (\w+ )?(conditions?|reservations?|caveats?|exceptions?|changes))\b|^\?/i;

const ADVERSE =
  /\b(block(ed)?|fail(ed)?|reject(ed)?|return[ _-]to[ _-]rd|no[ -]go|needs? (work|changes|fixes))\b/i;
const OTHER_KEY =
  /^[\w ]{0,20}\b(recommendation|decision|conclusion|status|result|outcome|overall) ?[:|] ?\W*/i;

/** A value's verdict, unless it is a choice still to make, or a pass with a condition. */
function verdictIn(value: string): Verdict | undefined {
  if (verdictWords.has(value)) return verdictWords.get(value);
  const text = unmarked(value.replace(/["']/g, ""))
    .toLowerCase()
    .replace(/return[ _]to[ _]rd/, "return-to-rd");
  const [, word = "", tail = ""] = /^([a-z-]+)(.*)/.exec(text) ?? [];
  const verdict = verdictWords.get(word);
  const isChoice = /^(\?| ?([|/,→]|->|or) ?(pass|warn|block|fail|return))/.test(tail);
  const isHedged =
    CONDITION.test(tail) ||
    GUESS.test(tail) ||
    /\b(if|once|unless|provided|after fixing|when fixed|must|not for)\b/.test(tail) ||
    /❌|⛔|🛑/.test(value);
  return isChoice || (isHedged && (verdict === "pass" || verdict === "warn")) ? undefined : verdict;
}

/** The lines that state a verdict: on their own, in a list or a table, as a heading or under one. */
export const verdictLines: (lines: readonly Line[]) => { line: number; verdict?: Verdict }[] =
  memoize((lines: readonly Line[]) => {
    const stated = (entry: Entry): string | undefined => {
      if (entry.text.startsWith("verdict: ")) return unstyled(entry.text.slice("verdict: ".length));
      const text = unstyled(entry.text);
      const key = KEY.exec(unmarked(text))?.[0];
      const { parent } = entry;
      if (key) return unmarked(text).slice(key.length) ? text.replace(key, "") : undefined;
      const isUnderKey =
        parent?.children[0] === entry && unmarked(unstyled(parent.text)).replace(KEY, "") === "";
      return isUnderKey ? text : undefined;
    };
    return entriesOf(lines).flatMap((entry) => {
      const value = mentions(entry.text + entry.parent?.text, "verdict gateaction")
        ? stated(entry)
        : undefined;
      return value === undefined ? [] : { line: entry.line, verdict: verdictIn(value) };
    });
  });

/** The verdict that a document states. Its last verdict line counts. */
export function statedVerdict(lines: readonly Line[]): Verdict | undefined {
  return verdictLines(lines).at(-1)?.verdict;
}

/** A last verdict line that cannot be read, and any other line of the last round that seems to go against a pass. */
export function verdictDoubts(lines: readonly Line[], choices: string): Doubt[] {
  const stating = verdictLines(lines);
  const [previous, last] = [stating.at(-2), stating.at(-1)];
  const form = `a last line \`verdict: pass\` (or ${choices}), with no condition`;
  if (last && !last.verdict) return [{ line: last.line, problem: "has no clear verdict", form }];
  if (last?.verdict !== "pass" && last?.verdict !== "warn") return [];
  const objects = ({ line, text: styled, parent }: Entry): boolean => {
    if (!mentions(styled, "block fail reject return go need warn")) return false;
    const text = unmarked(unstyled(styled));
    if (
      line === last.line ||
      line <= (previous?.line ?? 0) ||
      /\b(previous|earlier|original|first|was)\b/i.test(text)
    )
      return false;
    if (/\bverdict\b/i.test(text))
      return ADVERSE.test(text) || (/\bwarn\b/i.test(text) && last.verdict === "pass");
    const value =
      OTHER_KEY.test(text) && !/^\W*AC?-?\d/i.test(parent?.text ?? "")
        ? text.replace(OTHER_KEY, "")
        : text;
    return value.search(ADVERSE) === 0 && (value !== text || value.split(" ").length <= 3);
  };
  return entriesOf(lines)
    .filter(objects)
    .map(({ line }) => ({ line, problem: "may state another verdict", form }));
}
