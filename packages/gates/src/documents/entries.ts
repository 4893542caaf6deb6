import { type Line, parseHeading, parseItem, plain } from "@peaks/text";
import { memoize } from "./memoize.js";

/** One heading, list item, table row or other line, in its place in a document's outline. */
export interface Entry {
  line: number;
  kind: "heading" | "item" | "row" | "line";
  /** Without its bullet, quote marks or `#`. */
  text: string;
  checked?: boolean;
  /** A row's cells, each with the title of its column if the table has a header. */
  cells: { title: string; text: string }[];
  parent?: Entry;
  /** What stands under a heading, is indented below an item, or is listed after a line. */
  children: Entry[];
}

/** A line that may matter and that cannot be read for sure. `form` is how to write it. */
export interface Doubt {
  line: number;
  problem: string;
  form: string;
}

const isRule = (text = ""): boolean => /^[\s|:*_=-]+$/.test(text) && /[*_=-]/.test(text);

/** A line without long runs of spaces or punctuation, which say nothing and are slow to search. */
function shortened(text: string): string {
  return text
    .replace(/(?<=\S)\s{9,}/g, " ")
    .replace(/[\s!-/:-@[-`{-~—–]{120,}/g, (run) => run.slice(0, 60) + run.slice(-60));
}

function cellsOf(text: string): string[] {
  return text
    .trim()
    .replace(/^\||\|$/g, "")
    .split(/(?<!\\)\|/)
    .map(plain);
}

/** A line's entry, and how deep it lies: under any heading, and the further the more it is indented. */
function entryOf(
  line: Line,
  next: string,
  header?: string[],
): [Omit<Entry, "line" | "children">, number] {
  const [heading, item, text] = [parseHeading(line), parseItem(line), line.text.trim()];
  const indent = line.text.search(/\S/);
  if (heading) return [{ kind: "heading", text: heading.title, cells: [] }, heading.level];
  if (item)
    return [{ kind: "item", text: item.text, checked: item.checked, cells: [] }, 11 + indent];
  if (text.startsWith("|") || header) {
    const cells = cellsOf(text).map((cell, at) => ({ title: header?.[at] ?? "", text: cell }));
    return [{ kind: "row", text: cellsOf(text).join(" | "), cells }, 11 + indent];
  }
  if (/^(={3,}|-{3,})$/.test(next))
    return [{ kind: "heading", text, cells: [] }, next[0] === "=" ? 1 : 2];
  // A bold line of its own serves as a heading.
  if (indent === 0 && /^[^\w*]*\*\*[^*:：]+[:：]?\*\*[:：]?$/.test(text))
    return [{ kind: "heading", text, cells: [] }, 7];
  return [{ kind: "line", text, cells: [] }, indent > 0 ? 11 + indent : 10];
}

/** Everything that a document says, in order. */
export const entriesOf: (lines: readonly Line[]) => readonly Entry[] = memoize(
  (lines: readonly Line[]) => {
    const entries: Entry[] = [];
    const open: [Entry, number][] = [];
    const texts = lines.map(({ text }) => shortened(text.replace(/^( {0,3}> ?)+/, "")));
    let header: string[] | undefined;
    for (const [at, line] of lines.entries()) {
      const [text = "", next = ""] = [texts[at], texts[at + 1]];
      if (!text.includes("|")) header = undefined;
      if (text.trim() === "" || isRule(text)) continue;
      if (text.includes("|") && next.includes("|") && isRule(next)) {
        header = cellsOf(text);
        // A lone row above a rule is no header.
        if (texts[at + 2]?.includes("|")) continue;
      }
      const [found, depth] = entryOf({ ...line, text }, next.trim(), header);
      while ((open.at(-1)?.[1] ?? 0) >= depth) open.pop();
      const entry: Entry = { ...found, line: line.number, parent: open.at(-1)?.[0], children: [] };
      entry.parent?.children.push(entry);
      entries.push(entry);
      open.push([entry, depth]);
    }
    return entries;
  },
);

export function ancestorsOf({ parent }: Entry): Entry[] {
  return parent ? [parent, ...ancestorsOf(parent)] : [];
}

export function descendantsOf({ children }: Entry): Entry[] {
  return children.flatMap((child) => [child, ...descendantsOf(child)]);
}

/** A list item's text with its wrapped lines joined on. */
export function wholeText({ kind, text, children }: Entry): string {
  const wrapped = kind === "item" ? children.filter((child) => child.kind === "line") : [];
  return [text, ...wrapped.map((child) => child.text)].join(" ").trim();
}

/** Text without emphasis and code marks, and with ASCII brackets and colons. */
export function unstyled(text: string): string {
  return text
    .replace(/[*`]+|(?<![a-z\d])_+|_+(?![a-z\d])|<\/?(b|i|em|strong|summary|details|br)>/gi, "")
    .replace(
      /[【】［］（）：，]/g,
      (mark) => ({ "【": "[", "】": "]" })[mark] ?? mark.normalize("NFKC"),
    )
    .replace(/\s+/g, " ")
    .trim();
}

/** Text without the emoji and other marks that it begins with. */
export function unmarked(text: string): string {
  return text.replace(/^[^\w[(.~<\u00C0-\u1FFF\u3040-\uD7FF]+/, "");
}
