import { normalize, plain } from "./inline.js";
import type { Line } from "./lines.js";
import { parseHeading } from "./sections.js";

export interface Item {
  line: number;
  indent: number;
  /** Without the bullet or checkbox, and with its wrapped lines joined on. */
  text: string;
  /** Absent unless the item has a checkbox. */
  checked?: boolean;
}

export interface Field {
  line: number;
  /** Normalized. */
  key: string;
  /** Plain, in its own letter case. */
  value: string;
}

/** The list item that a line starts, whichever bullet it uses. */
export function parseItem({ text, number }: Line): Item | undefined {
  const match = /^(\s*)(?:[-*+•]|\d{1,9}[.)])(?:\s+(?:\[([ xX])\](?:\s+|$))?|$)/.exec(text);
  if (!match) return undefined;
  const [marker, indent = "", box] = match;
  const item = { line: number, indent: indent.length, text: text.slice(marker.length) };
  return box ? { ...item, checked: box !== " " } : item;
}

/** Every list item that has text, nested ones included. */
export function listItems(lines: readonly Line[]): Item[] {
  const items: Item[] = [];
  let open: Item | undefined;
  for (const line of lines) {
    const item = parseItem(line);
    if (item) {
      items.push(item);
      open = item;
    } else if (open && /^\s+\S/.test(line.text) && !parseHeading(line)) {
      open.text += `${open.text && " "}${line.text.trim()}`;
    } else open = undefined;
  }
  return items.filter((item) => item.text !== "" && !/^[-*\s]+$/.test(item.text));
}

/** The `key: value` on a line, with or without a bullet. */
export function parseField(line: Line): Field | undefined {
  const text = parseItem(line)?.text ?? line.text;
  const colon = text.search(/[:：]/);
  if (colon < 1 || colon > 80) return undefined;
  const [key, value] = [normalize(text.slice(0, colon)), plain(text.slice(colon + 1))];
  return { line: line.number, key, value };
}

export function fields(lines: readonly Line[]): Field[] {
  return lines.flatMap((line) => parseField(line) ?? []);
}
