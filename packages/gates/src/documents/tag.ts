import { mentions } from "@peaks/text";
import { type Entry, unmarked, unstyled } from "./entries.js";
import { memoize } from "./memoize.js";
import { NOUN, RATING, type Rating, ratingNamed, ratingOf, saysNone } from "./severity.js";

/** How a line rates something. Without a rating, its tag is no known severity. */
export interface Tag {
  rating?: Rating;
  /** The line without its tag. */
  rest: string;
  /** `bracket` is the documented form. A `word` leads the line, as it might in prose. */
  form: "bracket" | "label" | "word" | "field";
}

/** What may stand before a tag: a finding's number such as `F1` or `Finding 2:`, and its place. */
const LEAD =
  /^(?:\[?(?:(?:finding|issue) ?#?|[a-z]{0,4}-?|#)(?<!\bp)\d+\]?[.):]? (?:[—–-] )?)?(?<place>[\w./-]{0,150}[./][\w./:-]{0,150}[ :—–-]+)?/i;
const BRACKETS = /^(?:\[[^\]]{1,40}\](?!\() ?)+/;
/** Tags that rate nothing. */
const PLAIN_TAG =
  /^\[(ok|pass(ed)?|good|done|n\/a|fixed|resolved|redacted|[x✓✔✅ ]|[a-z]{0,4}-?\d+)\] ?$/i;
const LABEL = new RegExp(
  `^\\(?((?:${RATING})(?: ?(?:/|&|and|or) ?(?:${RATING}))?)\\)?(?:[ -]?(?:${NOUN}))*(?: \\((?:\\d+|[a-z -]{1,20}(?<!none|fixed|resolved))\\))?(?: ?:| [—–-](?= )|$|(?<bare> ))`,
  "i",
);
const FIELD =
  /(?:^|[(,;.|—–-] ?)(?:severity|priority|严重程度|severidad|schweregrad)(?: level)? ?[:=] ?\W*([^\s,;)|.]+)\)?/i;
const TRAILING =
  /^(.{3,}?) ?(?:\[([^\]]{1,20})\]|\(([A-Z\d]{2,8})\)|[—–-] ([A-Z\d]{2,8}))\.?((?: ?\(.*\))?)$/;

function rowTag({ cells }: Entry): Tag | undefined {
  const texts = cells.map(({ text }) => unmarked(unstyled(text)));
  const column = cells.findIndex(({ title }) =>
    /severity|priority|^(sev|level|risk level)\W*$|严重/i.test(title),
  );
  const isRating = (text: string, at: number): boolean =>
    !!ratingNamed(text.replace(/^\[|\]$/g, "")) &&
    !/confidence|coverage|effort/i.test(cells[at]?.title ?? "");
  const at = column < 0 ? texts.findIndex(isRating) : column;
  const tag = texts[at];
  if (
    tag === undefined ||
    (!cells[at]?.text.match(/\P{ASCII}/u) && (tag === "" || saysNone(tag) || /^total/i.test(tag)))
  )
    return undefined;
  const others = texts.filter(
    (text, index) =>
      index !== at &&
      text !== "" &&
      !(index === 0 && /^\w{0,2}-?\d+$/.test(text) && texts.length > 2),
  );
  return { rating: ratingOf(tag), rest: others.join(" — ") || "-", form: "label" };
}

function readTag(entry: Entry): Tag | undefined {
  if (entry.kind === "row") {
    const cells = entry.cells.map(({ text }) => ({ ...entry, kind: "line" as const, text }));
    return rowTag(entry) ?? cells.map(readTag).find((tag) => tag?.form === "bracket" && tag.rating);
  }
  const text = unmarked(unstyled(entry.text).replaceAll("~~", ""));
  const lead = LEAD.exec(text);
  const after = unmarked(text.slice(lead?.[0].length));
  const withPlace = (rest: string): string =>
    (lead?.groups?.place?.replace(/[ :—–-]*$/, " — ") ?? "") + rest.replace(/^[ :—–]+|^- /, "");

  const [brackets = ""] = BRACKETS.exec(after) ?? [];
  const [rating, rest] = [ratingOf(brackets), withPlace(after.slice(brackets.length))];
  if (rating)
    return {
      rating,
      rest: /fixed\]|resolved\]/i.test(brackets) ? `${rest} (fixed)` : rest,
      form: "bracket",
    };
  const [field, value = ""] =
    (mentions(text, "sever priority 严重 schweregrad") && FIELD.exec(text)) || [];
  if (field && !saysNone(value))
    return { rating: ratingOf(value), rest: text.replace(field, "").trim(), form: "field" };
  const [first = "", second] = after.replace("(", "").split(/[^\w\u00C0-\u1FFF\u3040-\uD7FF]/, 2);
  const mayLead =
    ratingNamed(`${first}-${second}`) ??
    ratingNamed(first) ??
    ratingNamed(first.replace(/问题$/, ""));
  const label = mayLead && LABEL.exec(after);
  const [, word = ""] = label || [];
  const isMarked = /^[A-Z\d]+$/.test(word) || entry.text.includes(`**${word}`);
  if (label && (!label.groups?.bare || /^[A-Z\d]+$/.test(word) || entry.text.includes(`${word}**`)))
    return {
      rating: ratingOf(word),
      rest: withPlace(after.slice(label[0].length)),
      form: isMarked ? "label" : "word",
    };
  const [, before, square, round, dashed, remark] = TRAILING.exec(text.slice(-400)) ?? [];
  const last = ratingOf(square ?? round ?? dashed ?? "");
  if (last) return { rating: last, rest: `${before}${remark}`, form: "label" };
  const isUnknown = brackets
    ? !PLAIN_TAG.test(brackets)
    : /^\p{Lu}{3,}$/u.test(square ?? "") && !PLAIN_TAG.test(`[${square}]`);
  return isUnknown ? { rest: text, form: "bracket" } : undefined;
}

/** The tag that an entry has, in any of the common forms. */
export const tagOf: (entry: Entry) => Tag | undefined = memoize(readTag);
