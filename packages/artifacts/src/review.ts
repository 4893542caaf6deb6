import { type Line, listItems, parseField, parseHeading, parseItem, plain } from "@peaks/markdown";
import { splitLabel } from "./prd.js";

export const severities = ["CRITICAL", "HIGH", "MED", "LOW"] as const;
export type Severity = (typeof severities)[number];

/** From gravest to best. */
export const verdicts = ["block", "return-to-rd", "warn", "pass"] as const;
export type Verdict = (typeof verdicts)[number];

export type AcceptanceResult = "pass" | "fail" | "blocked" | "unverified";

/** An open finding. */
export interface Finding {
  severity: Severity;
  file?: string;
  line?: number;
  hint: string;
}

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
};

/** The word that a value starts with, unless it is a question or a list of choices still to make. */
function chosen<T>(value: string, words: Record<string, T>): T | undefined {
  const text = value
    .toLowerCase()
    .replace(/[*`"']/g, "")
    .replace(/^[^a-z<~]+/, "")
    .replace(/return[ _]to[ _]rd/, "return-to-rd");
  const [, first = "", question, second = ""] =
    /^([a-z-]+)(\?)?(?: ?(?:[|/,]| or) ?([a-z-]+)(?=$| ?[|/,]| or))?/.exec(text) ?? [];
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
export function statedVerdict(lines: readonly Line[]): Verdict | undefined {
  return chosen(verdictLines(lines).at(-1)?.value ?? "", verdictWords);
}

const bracketed =
  /^[*_`]*[[【] ?[*_`]*(critical|high|med|low)(?:ium)?[*_`]* ?[\]】](?!\()[*_`]*[:：]?/i;
const labelled =
  /^[*_`]*(CRITICAL|HIGH|MED|LOW)(?:IUM)?[*_`]*(?: ?[:：]| [—–-])[*_`]* ?(?! ?(?:[Nn]one|[Nn]o|[Nn]\/[Aa]|0)\b| ?无| ?$)/;

function parseFinding(text: string): Finding | [] {
  const [mark = "", name] = bracketed.exec(text) ?? labelled.exec(text) ?? [];
  const severity = severities.find((each) => each === name?.toUpperCase());
  const rest = text.slice(mark.length).trim();
  if (!severity || /[(（]fixed[)）][*_`.。\s]*$/i.test(rest)) return [];
  const [place, file, line] =
    /^`?([^\s`:]{1,300})(?::(\d+)[\d:-]*)?`?(?: ?[—–]| --?|[:：]|$) ?/.exec(rest) ?? [];
  if (!place || !(line || /\.\w+$|\//.test(file ?? ""))) return { severity, hint: rest };
  return {
    severity,
    file,
    line: line ? Number(line) : undefined,
    hint: rest.slice(place.length).trim(),
  };
}

/** A table row as the `first: rest` that a list item would say. */
function rowText({ text }: Line): string | undefined {
  const [first, ...rest] = text.trim().startsWith("|") ? text.split("|").slice(1).map(plain) : [];
  return first && `${first}: ${rest.filter(Boolean).join(" — ")}`;
}

/** Every list item, heading, table row and other line, as one statement each. */
function entries(lines: readonly Line[]): string[] {
  const others = lines.filter((line) => line.text !== "" && !parseItem(line));
  return [
    ...listItems(lines),
    ...others.map((line) => ({
      line: line.number,
      text: parseHeading(line)?.title ?? rowText(line) ?? line.text,
    })),
  ]
    .sort((a, b) => a.line - b.line)
    .map(({ text }) => text);
}

/** The findings that are not marked `(fixed)`. */
export function openFindings(lines: readonly Line[]): Finding[] {
  return entries(lines).flatMap(parseFinding);
}

/** A test report's result for each acceptance id, with its remarks. The last line for an id counts. */
export function acceptanceResults(
  lines: readonly Line[],
): Map<string, { result: AcceptanceResult; text: string }> {
  return new Map(
    entries(lines).flatMap((entry) => {
      const { label, rest } = splitLabel(entry);
      const result = chosen(rest, resultWords);
      return label && result ? [[label, { result, text: rest }] as const] : [];
    }),
  );
}
