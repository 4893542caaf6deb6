export const severities = ["CRITICAL", "HIGH", "MED", "LOW"] as const;
export type Severity = (typeof severities)[number];

/** `MAYBE` stands for a word that some reviewers use for what must be fixed, and others do not. */
export type Rating = Severity | "MAYBE";

/** From gravest to lightest. */
const words: Record<Rating, string> = {
  CRITICAL: "critical|crit|p0|严重|嚴重|致命",
  HIGH: "high|p1|高危|高",
  MAYBE:
    "blockers?|blocking|showstoppers?|major|severe|serious|grave|urgent|important|must[ -]fix|required changes|sev[ -]?[012]|alt[ao]|cr[ií]tic[ao]|critique|kritisch|hoch|重大",
  MED: "medium|med|moderate|warnings?|p2|中危|中",
  LOW: "low|minor|nits?|nitpicks?|trivial|info|informational|notes?|suggestions?|optional|non-blocking|p3|p4|低危|低",
};
const ratings = ["CRITICAL", "HIGH", "MAYBE", "MED", "LOW"] as const;
const patterns = ratings.map((rating) => new RegExp(`^(${words[rating]})$`, "i"));

export const RATING: string = Object.values(words).join("|");

export function isGrave(rating: Rating | undefined): boolean {
  return rating === "CRITICAL" || rating === "HIGH" || rating === "MAYBE";
}

/** The gravest rating in a tag such as `High`, `HIGH/Security` or `P1`. */
export function ratingOf(tag: string): Rating | undefined {
  const parts = [tag, ...tag.split(/[^\w\u00C0-\uD7FF]+/)];
  if (/^non-blocking$/i.test(tag)) return "LOW";
  return ratings.find((_, at) => parts.some((part) => patterns[at]?.test(part)));
}

export const NOUN =
  "severity|priority|risks?|impact|issues?|findings?|bugs?|vulnerabilit(?:y|ies)|problems?|concerns?|flaws?|defects?|问题";
const FILLER = `${NOUN}|open|new|other|more|remaining|remains?|known|outstanding|unresolved|real|an?|any|of|at|above|rated|is|are|was|were|here|left|found|identified|noted|detected|seen|security|performance|correctness|to report|in (?:this|the) (?:change|diff|review)`;
const NONE = `(?:(?:none|nothing|no|zero|0|n/a|nil|[-—–]|无|無|没有|未发现|なし|keine|aucune?|ningun[ao])(?: (?:${FILLER})){0,6})`;
const GRAVE = `\\[?(?:${words.CRITICAL}|${words.HIGH}|${words.MAYBE})\\]?`;

const nothing = new RegExp(`^[( ]*${NONE}[^\\w\\u00C0-\\u1FFF\\u3040-\\uD7FF]*$`, "i");

/** Whether some text is no more than "none", "0 findings" or "No vulnerabilities found." */
export function saysNone(text: string): boolean {
  return nothing.test(text);
}

/** "CRITICAL: 0", and "no critical or high findings". */
const denials = new RegExp(
  `${GRAVE}(?:[ -](?:${NOUN}))* ?[:=|(] ?\\(?${NONE}(?= ?(?:$|[.,;/|)·。]|${GRAVE}))|` +
    `\\b(?:no|not|none|nothing|neither|zero|0|non|without)(?: (?:${FILLER})){0,4}[ -]${GRAVE}(?:(?:-?(?:[ -](?:${NOUN}))*)(?:,? (?:n?or|and)|,| ?/) ?(?:${RATING}|${GRAVE}))*|` +
    `(?:无|没有|未发现)${GRAVE}`,
  "gi",
);

const EVERYDAY = "high|major|blocking|important|urgent";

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
  const rest = text.replace(denials, "");
  return alarms.some((alarm) => alarm.test(rest));
}
