import { type Line, listItems, parseItem, plain, section } from "@peaks/text";
import {
  ancestorsOf,
  type Doubt,
  descendantsOf,
  type Entry,
  entriesOf,
  unstyled,
  wholeText,
} from "./entries.js";
import { lint } from "./lint.js";
import { memoize } from "./memoize.js";
import { hasText, saying } from "./text.js";
import type { RequestType } from "./vocabulary.js";

export interface AcceptanceItem {
  id: string;
  text: string;
}

/** `A1:`, `**AC-2.1b**:` or `[a3]：`. In lower case only `a` and `ac` count, as `utf8:` is prose. */
const LABEL = /^[*_`[]*((?:[A-Z]{1,4}|ac?)-?\d+(?:\.\d+)*[a-z]?)[*_`\]]* ?[:：][*_]*/;

/** Splits `A1: rest` into its label, in upper case, and the rest. */
export function splitLabel(text: string): { label?: string; rest: string } {
  const [head, label] = LABEL.exec(text) ?? [];
  return { label: label?.toUpperCase(), rest: text.slice(head?.length).trim() };
}

const isAboutAcceptance = ({ text }: Entry): boolean =>
  /^\W*(\d+[.)、] ?)?(\w+ )?(acceptance\b(?! (results|notes))|验收|驗收)/i.test(unstyled(text));

/** An entry's label and text. A label may also stand in a row's first cell, or before a dash or a full stop. */
function itemOf(entry: Entry): ReturnType<typeof splitLabel> {
  const cells = entry.cells.map(({ text }) => text).filter(Boolean);
  const below = entry.kind === "heading" ? descendantsOf(entry).map(({ text }) => text) : [];
  const text = cells.length > 0 ? cells.join(" — ") : [wholeText(entry), ...below].join(" ");
  const isListed = entry.kind === "item";
  return splitLabel(
    isListed ? text : text.replace(/^([*_`]*AC?-?\d[\d.]*?[*_`]*)(\.| [—–-]) /i, "$1: "),
  );
}

/** What a PRD says under its acceptance headings, and the lines there or elsewhere that may be items too. */
const readAcceptance = memoize((lines: readonly Line[]) => {
  const [items, others]: [ReturnType<typeof splitLabel>[], Entry[]] = [[], []];
  const [whole, elsewhere]: [Set<Entry>, Entry[]] = [new Set(), []];
  for (const entry of entriesOf(lines)) {
    const around = ancestorsOf(entry);
    const { kind, parent, text } = entry;
    if (
      !around.some(
        (each) =>
          each.kind === "heading" && isAboutAcceptance(each) && !/ Request /.test(each.text),
      )
    ) {
      if (!around.some((each) => /test|status|non-goal/i.test(each.text) && each.parent))
        elsewhere.push(entry);
      continue;
    }
    const item = itemOf(entry);
    if (
      around.some((each) => whole.has(each)) ||
      (kind === "line" && parent?.kind === "item") ||
      wholeText(entry) === ""
    )
      continue;
    if (kind === "item" || kind === "row" || item.label) items.push(item);
    else if (kind === "line" && !/[:：]\W*$/.test(text)) others.push(entry);
    if (kind === "heading" && item.label) whole.add(entry);
  }
  if (items.length === 0) items.push(...others.splice(0).map(itemOf));
  const isStray = (entry: Entry): boolean => {
    const { label = "" } = splitLabel(entry.text);
    return (
      /^AC?-?\d/.test(label) && items.every((item, at) => (item.label ?? `A${at + 1}`) !== label)
    );
  };
  return { items, others: [...others, ...elsewhere.filter(isStray)] };
});

/** The lines of a PRD that may be acceptance items, and are not read as any. */
export function prdDoubts(lines: readonly Line[]): Doubt[] {
  const form =
    '`- A1: the outcome` under "## Acceptance criteria". If it is no item, move it to another section, without an id';
  return readAcceptance(lines).others.map(({ line }) => ({
    line,
    problem: "may be an acceptance item",
    form,
  }));
}

/** The PRD's acceptance items, known by their label or else their position. No two share an id. */
export function acceptanceItems(lines: readonly Line[]): AcceptanceItem[] {
  const { items } = readAcceptance(lines);
  const labels = new Set(items.map(({ label }) => label));
  const taken = new Set<string>();
  let parent = "A0";
  let clashes = 0;
  return items.map(({ label, rest }, index) => {
    let id = label ?? `A${index + 1}`;
    if (taken.has(id) || (!label && labels.has(id))) {
      do id = `${parent}.${++clashes}`;
      while (taken.has(id) || labels.has(id));
    } else [parent, clashes] = [id, 0];
    taken.add(id);
    return { id, text: rest };
  });
}

/** Whether an item is marked as one that no test can show. */
export function isManual({ text }: Pick<AcceptanceItem, "text">): boolean {
  return /[(（]\s*manual\s*[)）]/i.test(text.replace(/`[^`]*`/g, ""));
}

/** A section's statements: its list items or, if it has none, its lines. */
export function statements(lines: readonly Line[], ...titles: string[]): string[] {
  const body = saying(section(lines, ...titles) ?? []);
  const texts = body.some(parseItem) ? listItems(body) : body;
  return texts.map(({ text }) => text.trim());
}

/** What keeps a PRD from being handed off. */
export function prdFaults(lines: readonly Line[], type: RequestType): string[] {
  const parts = type === "refactor" ? ["Goals", "Preserved behavior"] : ["Goals"];
  const spellings = (part: string): string[] => [part, part.replace("behavior", "behaviour")];
  const items = acceptanceItems(lines);
  const blank = items.filter(({ text }) => /^(todo|tbd)?[\s.…]*$/i.test(plain(text)));
  return [
    ...lint(lines)
      .filter(({ severity }) => severity === "error")
      .map(({ line, reason }) => `line ${line}: ${reason}`),
    ...parts
      .filter((part) => !hasText(section(lines, ...spellings(part))))
      .map((part) => `nothing under "## ${part}"`),
    ...(items.length === 0 ? ['no list item under "## Acceptance criteria"'] : []),
    ...blank.map(({ id }) => `${id} says nothing`),
  ];
}

const frontendWords =
  /\b(pages?|components?|forms?|modals?|tables?|layouts?|styling|styles?)\b|页面|組件|组件|頁面|表单|表單|弹窗|彈窗|模态|对话框|表格|布局|佈局|样式|樣式/i;

/** Whether a PRD asks for anything that people see, in English or Chinese. */
export function speaksOfFrontend(lines: readonly Line[]): boolean {
  const beside = new Set(section(lines, "status"));
  const isAbout = ({ text }: { text: string }): boolean => !/^(# |- session:)/.test(text);
  return lines.some((line) => !beside.has(line) && isAbout(line) && frontendWords.test(line.text));
}
