export const severities = ["CRITICAL", "HIGH", "MED", "LOW"] as const;
export type Severity = (typeof severities)[number];

/** An open finding. */
export interface Finding {
  severity: Severity;
  file?: string;
  line?: number;
  hint: string;
}

/** `[HIGH]`, `**[high]**:` or `【Medium】`, but not the link `[high](…)`. */
const BRACKETED =
  /[*_`]*[[【［] ?[*_`]*(critical|high|med|low)(?:ium)?[*_`]* ?[\]】］](?!\()[*_`]*[:：]?/i;
/** `HIGH:`, `HIGH —` or `**HIGH**`. Only capitals count, as prose has these words too. */
const LABELLED = /[*_`]*(CRITICAL|HIGH|MED|LOW)(?:IUM)?(?:[*_`]*(?: ?[:：]| [—–-])[*_`]*|\*\*)/;
/** What may stand before a severity: a quote mark or an emoji, and then the finding's place. */
const LEAD = /^[^\w\u4E00-\u9FFF]*(?<place>`?[\w./-]*[./][\w./:-]*`?[\s:—–-]*)?$/;
/** What follows the severity in a tally: `none`, `no open findings`, `n/a`, `0`. */
const NONE = /^(none\b|no( \w+)? (findings?|issues?)|(no|n\/a|0|无)\s*($|[.,;。，(（]))/i;
const FIXED = /[(（]fixed[)）][*_`.。\s]*$/i;
/** `src/a.ts:42 —`, with or without the line, backticks, or anything after it. */
const PLACE = /^`?([^\s`:]{1,300})(?::(\d+)[\d:-]*)?`?(?: ?[—–]| --?|[:：]|$) ?/;

/** Splits a finding's text into its place and its hint. A first word that is no path is no place. */
function locate(text: string): Omit<Finding, "severity"> {
  const [place, file = "", line] = PLACE.exec(text) ?? [];
  const isPath = line !== undefined || /\.\w+$|\//.test(file);
  if (!place || !isPath) return { hint: text };
  return { file, line: line ? Number(line) : undefined, hint: text.slice(place.length).trim() };
}

/** The open finding that a statement makes, if it makes one. */
export function parseFinding(text: string): Finding | undefined {
  const mark = [BRACKETED, LABELLED]
    .map((pattern) => pattern.exec(text.slice(0, 300)))
    .find((found) => found && LEAD.test(text.slice(0, found.index)));
  const severity = severities.find((each) => each === mark?.[1]?.toUpperCase());
  if (!mark || !severity) return undefined;

  const after = text.slice(mark.index + mark[0].length).trim();
  // A label with nothing after it only heads a list.
  const isEmpty = after === "" ? !BRACKETED.test(mark[0]) : NONE.test(after);
  if (isEmpty || FIXED.test(after)) return undefined;
  const place = LEAD.exec(text.slice(0, mark.index))?.groups?.place;
  return { severity, ...locate(place ? place.replace(/[\s:—–-]*$/, " — ") + after : after) };
}
