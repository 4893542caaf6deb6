import { lineEnding } from "@peaks/text";
import type { JSONPath } from "jsonc-parser";
import { append, cut, isBare, nodeAt, replace, textOf } from "./jsonc.js";

// Additions to a settings file that can be taken back byte for byte.

/**
 * What uninstalling has to put back, by dotted path: the text of each empty object or list that the
 * user already had, such as `{"hooks": "{ }"}`, and of a preamble key. The path `""` is the file.
 */
export type Originals = Record<string, string>;

/** A settings file that is being added to. `before` is absent with the file. */
export class Additions {
  text: string;
  readonly originals: Originals = {};
  private readonly before: string;

  constructor(before: string | undefined) {
    this.before = before ?? "";
    this.text = this.before;
    if (nodeAt(this.text, [])) return;
    if (before !== undefined) this.originals[""] = before;
    const eol = lineEnding(this.text);
    this.text += `${this.text.trim() && !this.text.endsWith("\n") ? eol : ""}{}${eol}`;
  }

  /** Adds a last item to the list at a path or, with a key, to the object there. What is missing above it is made. */
  add(path: string[], value: unknown, key?: string): void {
    const parent = nodeAt(this.text, path);
    if (!parent) {
      this.add(path.slice(0, -1), key === undefined ? [value] : { [key]: value }, path.at(-1));
      return;
    }
    if (isBare(this.text, parent) && nodeAt(this.before, path))
      this.originals[path.join(".")] = textOf(this.text, parent);
    this.text = append(this.text, parent, value, key);
  }
}

/** Cuts a value, and then each list or object that held nothing else and that peaks made. */
export function prune(text: string, path: JSONPath, originals: Originals): string {
  const node = nodeAt(text, path);
  const rest = node ? cut(text, node) : text;
  const above = path.slice(0, -1);
  const parent = nodeAt(rest, above);
  if (!parent || above.length === 0 || !isBare(rest, parent)) return rest;
  const original = originals[above.join(".")];
  if (original !== undefined) return replace(rest, parent, original);
  // A group whose own list of hooks is empty goes too, with any matcher that it has.
  const isGroupList = above.length === 4;
  return prune(rest, isGroupList ? above.slice(0, -1) : above, originals);
}

/** A settings file once peaks' entries are out, in case only `{}` is left. `undefined` deletes it. */
export function emptied(text: string, { "": original }: Originals): string | undefined {
  const root = nodeAt(text, []);
  if (!root || !isBare(text, root)) return text;
  if (original === undefined) return replace(text, root, "").trim() ? text : undefined;
  const wasObject = nodeAt(original, []) !== undefined;
  if (wasObject) return replace(text, root, original);
  return replace(text, root, "").trim() === original.trim() ? original : text;
}
