import { mentions } from "@peaks/text";

export const severities = ["CRITICAL", "HIGH", "MED", "LOW"] as const;
export type Severity = (typeof severities)[number];

/** `MAYBE` stands for a word that some reviewers use for what must be fixed, and others do not. */
export type Rating = Severity | "MAYBE";

/** From gravest to lightest. A hyphen may also be written as a space. */
const words: Record<Rating, string> = {
  CRITICAL: "critical crit p0 严重 嚴重 致命",
  HIGH: "high p1 高危 高",
  MAYBE:
    "blockers blocker blocking showstoppers showstopper major severe serious grave urgent important must-fix required-changes sev0 sev1 sev2 sev-0 sev-1 sev-2 alta alto critica critico crítica crítico critique kritisch hoch 重大",
  MED: "medium med moderate warnings warning p2 中危 中",
  LOW: "low minor nitpicks nitpick nits nit trivial informational info notes note suggestions suggestion optional non-blocking p3 p4 低危 低",
};
const ratings = ["CRITICAL", "HIGH", "MAYBE", "MED", "LOW"] as const;
const byWord = new Map(
  ratings.flatMap((rating) => words[rating].split(" ").map((word) => [word, rating] as const)),
);

const anyOf = (list: string): string => list.replaceAll(" ", "|").replaceAll("-", "[ -]");
export const RATING: string = anyOf(Object.values(words).join(" "));

/** The rating that is this very word. */
export function ratingNamed(word: string): Rating | undefined {
  return byWord.get(word.toLowerCase().replace(" ", "-"));
}

export function isGrave(rating: Rating | undefined): boolean {
  return rating === "CRITICAL" || rating === "HIGH" || rating === "MAYBE";
}

/** The gravest rating in a tag such as `High`, `HIGH/Security` or `P1`. */
export function ratingOf(tag: string): Rating | undefined {
  const found = ratingNamed(tag)
    ? [ratingNamed(tag)]
    : tag.split(/[^\w\u00C0-\uD7FF]+/).map(ratingNamed);
  return ratings.find((rating) => found.includes(rating));
}

export const NOUN =
  "severity|priority|risks?|impact|issues?|findings?|bugs?|vulnerabilit(?:y|ies)|problems?|concerns?|flaws?|defects?|问题";
const FILLER = `${NOUN}|open|new|other|more|remaining|remains?|known|outstanding|unresolved|real|an?|any|of|at|above|rated|is|are|was|were|here|left|found|identified|noted|detected|seen|security|performance|correctness|to report|in (?:this|the) (?:change|diff|review)`;
const NONE = `(?:(?:none|nothing|no|zero|0|n/a|nil|[-—–]|无|無|没有|未发现|なし|keine|aucune?|ningun[ao])(?: (?:${FILLER}))*)`;
const GRAVE = `\\[?(?:${anyOf(`${words.CRITICAL} ${words.HIGH} ${words.MAYBE}`)})\\]?`;

const nothing = new RegExp(`^[( ]*${NONE}[^\\w\\u00C0-\\u1FFF\\u3040-\\uD7FF]*$`, "i");

/** Whether some text is no more than "none", "0 findings" or "No vulnerabilities found." */
export function saysNone(text: string): boolean {
  return nothing.test(text);
}

/** "CRITICAL: 0", and "no critical or high findings". */
const denials = new RegExp(
  `${GRAVE}(?:[ -](?:${NOUN}))* ?[:=|(] ?\\(?${NONE}(?= ?(?:$|[.,;/|)·。]|${GRAVE}))|` +
    `\\b(?:no|not|none|nothing|neither|zero|0|non|without)(?: (?:${FILLER}))*[ -]${GRAVE}(?:(?:-?(?:[ -](?:${NOUN}))*)(?:,? (?:n?or|and)|,| ?/) ?(?:${RATING}|${GRAVE}))*|` +
    `(?:无|没有|未发现)${GRAVE}`,
  "gi",
);

const EVERYDAY = "high|major|blocking|important|urgent";

const CUES =
  "critical block showstopper sev serious must p0 p1 merg ship request require high major important urgent 严重 高危 致命 🔴 🚨 ⛔ 🛑 ❌";

/** A grave word wherever it stands, or an everyday one such as "high" where it rates something. */
const alarms = [
  /\b(critical(?![ -](path|section|css|rendering))|blockers?|showstoppers?|severe|serious|must[ -](fix|be fixed)|p[01]|sev[ -]?[01])\b|严重|高危|致命|🔴|🚨|⛔|🛑|❌/i,
  /\b(do not|don't|cannot|can't|should not|not (ready|safe) to|before( we| you)?) (merge|merging|ship|shipping)\b|\bchanges (requested|required)|\brequest(ing)?[ _]changes/i,
  /(?<!(?:[cC]onfidence|[cC]overage)\W{1,3})\b(HIGH|MAJOR|BLOCKING)\b(?![-_]\w)/,
  new RegExp(`\\b(${EVERYDAY})[ -](security |performance )?(${NOUN})\\b`, "i"),
  new RegExp(`\\b(${NOUN}|rated|rating)\\W{1,4}(is |as )?(${EVERYDAY})\\b(?!-)`, "i"),
  new RegExp(
    `([[(]|[—–|] )(${EVERYDAY})( ?[\\]),|]|\\.?$)|\\b[1-9]\\d* high\\b(?!-)|\\bhigh ?[:=] ?[1-9]`,
    "i",
  ),
];

/** Whether some text speaks of something grave, other than to say that there is none. */
export function soundsGrave(text: string): boolean {
  const alarmsIn = (rest: string): boolean =>
    mentions(rest, CUES) && alarms.some((alarm) => alarm.test(rest));
  return alarmsIn(text) && alarmsIn(text.replace(denials, ""));
}
