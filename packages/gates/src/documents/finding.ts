import type { Line } from "@peaks/text";
import {
  ancestorsOf,
  type Doubt,
  descendantsOf,
  type Entry,
  entriesOf,
  unmarked,
  unstyled,
  wholeText,
} from "./entries.js";
import { setsAside, tellsOfHarm } from "./harm.js";
import { memoize } from "./memoize.js";
import {
  isGrave,
  type Rating,
  ratingOf,
  type Severity,
  saysNone,
  soundsGrave,
} from "./severity.js";
import { type Tag, tagOf } from "./tag.js";

// Every line that speaks of something grave is an open finding, a fixed one, or says that there is
// none. If it is not surely one of those, it is a doubt.

/** An open finding. */
export interface Finding {
  severity: Severity;
  file?: string;
  line?: number;
  hint: string;
}

/** `src/a.ts:42 —`, with or without the line or anything after it. */
const PLACE = /^([^\s:]{1,300})(?::(\d+)[\d:-]*)?(?: ?[—–]| --?|:|$|(?<=:\d+) ) ?/;

/** Splits a finding's text into its place and its hint. A first word that is no path is no place. */
function locate(text: string): Omit<Finding, "severity"> {
  const [place, file = "", line] = PLACE.exec(text) ?? [];
  const isPath = line !== undefined || /\.[a-z]\w*$|\//i.test(file);
  if (!place || !isPath) return { hint: text };
  return { file, line: line ? Number(line) : undefined, hint: text.slice(place.length).trim() };
}

const FIXED =
  /(?:[([](?:now )?(?:fixed|resolved)(?:(?: in| by| with| via|[:,]| [—–-]) [^()]*)?[)\]]|(?:^|[—–→|~✅] ?| - |(?:status|resolution): \W*)(?:fixed|resolved)(?: in \S+(?:(?<=[;:,]) [^|]*)?)?)\W*$/i;
const HEDGE =
  /\b(not|partly|partial(ly)?|next|later|follow-?up|future|will|upcoming|but|only|theory|pending)\b|\?/i;
const REOPENED = /\b(still|reopened|regressed|not (yet )?fixed|unfixed|status: open)\b/i;
const MAY_BE_FIXED =
  /~~|[([](fixed|resolved|addressed|done)\b[^()]*[)\]] ?($|[.:—–-])|(^|[—–] )\W*(now )?(fixed|resolved)\b|\. (fixed|resolved)\./i;
/** Outside the documented form, these may say anywhere in a finding that it does not stand. */
const MAY_BE_MOOT =
  /(?<!not )\b(fixed|resolved|mitigated|addressed)\b|\b(not (present|applicable|affected)|n\/a|ruled out|false positive)\b/i;

/** Whether the finding that an entry states, with all that stands under it, is fixed. */
function statusOf(entry: Entry): "fixed" | "open" | "unsure" {
  const texts = [
    entry,
    ...descendantsOf(entry).filter((each) => tagOf(each)?.form !== "bracket"),
  ].map(({ text }) => unstyled(text).slice(-600));
  const marks = [...texts, tagOf(entry)?.rest.slice(-600) ?? ""].map(
    (text) => FIXED.exec(text)?.[0],
  );
  const at = marks.findIndex(Boolean);
  const isUndone = texts.slice(at + 1).some((text) => REOPENED.test(text));
  if (at >= 0) return HEDGE.test(marks[at] ?? "") || isUndone ? "unsure" : "fixed";
  const isAmongFixed = ancestorsOf(entry).some(({ text }) => /^\W*(fixed|resolved)\b/i.test(text));
  return entry.checked || isAmongFixed || texts.some((text) => MAY_BE_FIXED.test(text))
    ? "unsure"
    : "open";
}

/** A reassurance or a count. */
const CALM =
  /^\W*(no|none|nothing|not|zero|\d+|all|looks|keine|aucune?|ningun[ao])\b|\b(none|fine|good|clean|clear)\W*$/i;
/** The title of a list of faults, whose items need a severity each. */
const FAULT_LIST =
  /^((open|other|remaining|potential) )?(findings|issues|problems|bugs|defects|concerns|vulnerabilities)( found)?\W*$/i;

/** Whether text with no tag of the documented form is surely a complaint. */
function isComplaint({ rest, form }: Tag): boolean {
  if (form === "bracket" || form === "field" || locate(rest).file) return true;
  return form === "label" && !CALM.test(rest) && rest.split(" ").length > 1;
}

type Reading =
  | { is: "finding"; finding?: Finding; isGrave: boolean }
  | { is: "section"; rating: Rating }
  | { is: "count"; count: number }
  | { is: "none" | "prose" | "unclear" | "unknown" };

/** How many `Severity:` lines stand right under an entry. */
const fieldsUnder = memoize(
  ({ children }: Entry) => children.filter((child) => tagOf(child)?.form === "field").length,
);

/** The entry that a `Severity:` line belongs to, unless it shares that with another such line. */
function subjectOf(entry: Entry, tag: Tag): Entry {
  const { parent } = entry;
  const isOwn = tag.form !== "field" || tag.rest.length > 20 || !parent;
  return isOwn || fieldsUnder(parent) > 1 ? entry : parent;
}

function readTagged(entry: Entry, tag: Tag): Reading {
  const { rating, rest } = tag;
  const subject = subjectOf(entry, tag);
  const isLabel = tag.form !== "field" && /^(\(\d+\))?$/.test(rest);
  if (rating && isLabel && (entry.kind === "heading" || entry.children.length > 0))
    return { is: "section", rating };
  const counts = rest.split(" — ");
  if (
    counts.every(saysNone) ||
    (tag.form !== "bracket" &&
      saysNone(rest.split(/ ?[.,;/|·] | — /)[0] ?? "") &&
      !soundsGrave(rest))
  )
    return { is: "none" };
  if (tag.form !== "bracket" && counts.every((text) => /^\d+$/.test(text)))
    return isGrave(rating)
      ? { is: "count", count: Math.max(...counts.map(Number)) }
      : { is: "none" };
  const status = statusOf(subject);
  if (status === "fixed") return { is: "finding", isGrave: isGrave(rating) };
  if (!rating) return { is: "unknown" };
  if (!isGrave(rating) && tag.form !== "bracket" && tellsOfHarm(rest)) return { is: "unclear" };
  if (!isGrave(rating) && (tag.form === "word" || !isComplaint(tag)))
    return { is: soundsGrave(rest) ? "unclear" : "prose" };
  const isUnsure = status === "unsure" || (tag.form !== "bracket" && MAY_BE_MOOT.test(rest));
  if (rating === "MAYBE" || (isGrave(rating) && (isUnsure || !isComplaint(tag))))
    return { is: "unclear" };
  const wrapped = unstyled(wholeText({ ...entry, text: "" }));
  const text = subject === entry ? `${rest} ${wrapped}`.trim() : unstyled(subject.text);
  return {
    is: "finding",
    isGrave: isGrave(rating),
    finding: { severity: rating, ...locate(text) },
  };
}

/** An entry's text without code, which is nobody's opinion. A row says its columns' titles too, if those are ratings. */
function proseOf({ text, cells }: Entry): string {
  const titled = cells.map((cell) =>
    isGrave(ratingOf(cell.title)) ? `${cell.title}: ${cell.text}` : cell.text,
  );
  return unstyled(
    (cells.length > 0 ? titled.join(" | ") : text).replace(
      /`(?![A-Z[\]]+`)[^`]*`|\]\([^)]*\)/g,
      "…",
    ),
  );
}

function read(entry: Entry, readings: ReadonlyMap<Entry, Reading>): Reading {
  const tag = tagOf(entry);
  const around = ancestorsOf(entry).find((each) =>
    /finding|section|unclear/.test(readings.get(each)?.is ?? ""),
  );
  const within = around && readings.get(around);
  const isDetail = within?.is === "finding" || within?.is === "unclear";
  if (tag?.rating || (tag && !within && fieldsUnder(entry) === 0)) {
    const reading = readTagged(entry, tag);
    // The finding around it has said the same, or is fixed.
    const isRepeat =
      within?.is === "finding" &&
      tag.form !== "bracket" &&
      (!isGrave(tag.rating) || within.isGrave);
    return isRepeat ? { is: "prose" } : reading;
  }
  if (isDetail) return { is: "prose" };
  const text = unmarked(unstyled(entry.text));
  if (within?.is === "section" && !/^\W*(\w+ )?verdict/i.test(text)) {
    if (saysNone(text)) return { is: "none" };
    const isOver = around?.children.some((child) =>
      /none|finding/.test(readings.get(child)?.is ?? ""),
    );
    const isListed = entry.kind !== "line" && (entry.parent === around || !isOver);
    if (isListed) return readTagged(entry, { rating: within.rating, rest: text, form: "label" });
    if (
      !isOver &&
      isGrave(within.rating) &&
      !text.endsWith(":") &&
      !/^no\b.*\b(found|identified|findings|issues)\W*$/i.test(text)
    )
      return { is: "unclear" };
  }
  const isResult = /^AC?-?\d/i.test(text) && entry.text.includes("❌");
  const isRated = fieldsUnder(entry) > 0;
  const isListedFault =
    entry.kind === "item" &&
    FAULT_LIST.test(unmarked(unstyled(entry.parent?.text ?? ""))) &&
    !CALM.test(text.replace(/^[\w ]{1,20}: /, "")) &&
    !saysNone(text) &&
    !entry.children.some((child) => tagOf(child)?.rating);
  return {
    is:
      !isResult &&
      !isRated &&
      (isListedFault ||
        [soundsGrave, tellsOfHarm, setsAside].some((sign) => sign(proseOf(entry)))) &&
      statusOf({ ...entry, children: [] }) !== "fixed"
        ? "unclear"
        : "prose",
  };
}

const FORM =
  "`- [HIGH] src/a.ts:42 — what is wrong` (CRITICAL, HIGH, MED or LOW), with (fixed) at its end once it is. If it is no finding, say it without a word of severity";

/** A document's open findings, each with the line that states it, and the lines that may be grave ones. */
export const readFindings: (lines: readonly Line[]) => {
  open: Map<number, Finding>;
  doubts: Doubt[];
  /** Whether it gives a severity to anything, if only to say that it has no such finding. */
  rates: boolean;
} = memoize((lines: readonly Line[]) => {
  const readings = new Map<Entry, Reading>();
  for (const entry of entriesOf(lines)) readings.set(entry, read(entry, readings));
  const listed = [...readings.values()].filter(
    (reading) => reading.is === "finding" && reading.isGrave,
  ).length;
  const [open, doubts]: [Map<number, Finding>, Doubt[]] = [new Map(), []];
  for (const [{ line }, reading] of readings) {
    if (reading.is === "finding" && reading.finding) open.set(line, reading.finding);
    if (reading.is === "unknown")
      doubts.push({ line, problem: "has a tag that is no known severity", form: FORM });
    if (reading.is === "unclear" || (reading.is === "count" && reading.count > listed))
      doubts.push({ line, problem: "may state a finding with no clear severity", form: FORM });
  }
  // "Notes" and "nit" read as LOW, but do not show that their writer weighed anything.
  const rates = [...readings].some(
    ([{ text, parent }, { is }]) =>
      /finding|none/.test(is) &&
      /\b(critical|high|med|medium|low|p\d)\b/i.test(unstyled(`${text} ${parent?.text}`)),
  );
  return { open, doubts, rates };
});

export function openFindings(lines: readonly Line[]): Finding[] {
  return [...readFindings(lines).open.values()];
}
