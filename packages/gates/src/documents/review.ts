import { type Line, listItems, parseField, parseHeading, parseItem, plain } from "@peaks/text";
import { type Finding, parseFinding } from "./finding.js";
import { oncePerDocument } from "./once.js";
import { splitLabel } from "./prd.js";

/** From gravest to best. */
export const verdicts = ["block", "return-to-rd", "warn", "pass"] as const;
export type Verdict = (typeof verdicts)[number];

export type AcceptanceResult = "pass" | "fail" | "blocked" | "unverified";

const verdictWords: Record<string, Verdict> = {
  pass: "pass",
  passed: "pass",
  warn: "warn",
  block: "block",
  blocked: "block",
  "return-to-rd": "return-to-rd",
};

const resultWords: Record<string, AcceptanceResult> = {
  pass: "pass",
  passed: "pass",
  fail: "fail",
  failed: "fail",
  blocked: "blocked",
  unverified: "unverified",
  skipped: "unverified",
  untested: "unverified",
  partial: "unverified",
  pending: "unverified",
};

/** A word, then any question mark, then any rival to it, as in `pass | warn` or `pass or fail`. */
const CHOICE = /^([a-z-]+)(\?)?(?: ?(?:[|/,]| or) ?([a-z-]+)(?=$| ?[|/,]| or))?/;

/** The word that a value starts with, unless it is a question or a list of choices still to make. */
function chosen<T>(value: string, words: Record<string, T>): T | undefined {
  const text = value
    .toLowerCase()
    .replace(/[*`"']/g, "")
    .replace(/^[^a-z<~]+/, "")
    .replace(/return[ _]to[ _]rd/, "return-to-rd");
  const [, first = "", question, second = ""] = CHOICE.exec(text) ?? [];
  return Object.hasOwn(words, first) && !question && !Object.hasOwn(words, second)
    ? words[first]
    : undefined;
}

/** The lines that state a verdict, whether on their own, in a list or as a heading. */
export function verdictLines(lines: readonly Line[]): { line: number; value: string }[] {
  return lines.flatMap((line) => {
    if (!/verdict|gateaction/i.test(line.text)) return [];
    const field = parseField({
      ...line,
      text: parseHeading(line)?.title ?? line.text.replace(/^>+/, ""),
    });
    return field?.value && /^((final |overall |qa )?verdict|gateaction)$/.test(field.key)
      ? field
      : [];
  });
}

/** The verdict that a document states. Its last verdict line counts. */
export const statedVerdict: (lines: readonly Line[]) => Verdict | undefined = oncePerDocument(
  (lines) => chosen(verdictLines(lines).at(-1)?.value ?? "", verdictWords),
);

/** A table row as the `first: rest` that a list item would say. */
function rowText({ text }: Line): string | undefined {
  const [first, ...rest] = text.trim().startsWith("|") ? text.split("|").slice(1).map(plain) : [];
  return first && `${first}: ${rest.filter(Boolean).join(" — ")}`;
}

/** Every list item, heading, table row and other line, as one statement each. */
function entries(lines: readonly Line[]): { line: number; text: string }[] {
  const others = lines.filter((line) => line.text !== "" && !parseItem(line));
  return [
    ...listItems(lines),
    ...others.map((line) => ({
      line: line.number,
      text: parseHeading(line)?.title ?? rowText(line) ?? line.text,
    })),
  ].sort((a, b) => a.line - b.line);
}

/** The findings that are not marked `(fixed)`. */
export const openFindings: (lines: readonly Line[]) => readonly Finding[] = oncePerDocument(
  (lines) => entries(lines).flatMap(({ text }) => parseFinding(text) ?? []),
);

/**
 * A test report's result for each acceptance id, with its remarks. Within a round a pass does not
 * make up for another result. A later round, which begins after a verdict line, replaces both.
 */
export function acceptanceResults(
  lines: readonly Line[],
): Map<string, { result: AcceptanceResult; text: string }> {
  const ends = [...verdictLines(lines).map(({ line }) => line), Number.POSITIVE_INFINITY];
  const results = new Map<string, { result: AcceptanceResult; text: string; round: number }>();
  let round = 0;
  for (const entry of entries(lines)) {
    while (entry.line > (ends[round] ?? entry.line)) round++;
    const { label, rest } = splitLabel(entry.text);
    const said = label && chosen(rest, resultWords);
    // "pass (not run, I assume it works)" is no pass.
    const isGuess =
      /\b(not (yet )?(run|tested|tried|verified|checked)|untested|I (assume|guess|believe)|assum(ed|ing)|should work)\b/i.test(
        rest,
      );
    const result = said === "pass" && isGuess ? "unverified" : said;
    if (!label || !result) continue;
    const earlier = results.get(label);
    if (earlier?.round !== round || earlier.result === "pass")
      results.set(label, { result, text: rest, round });
  }
  return results;
}
