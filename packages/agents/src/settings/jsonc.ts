import { damagedFile } from "@peaks/runtime-fs";
import { lineEnding } from "@peaks/text";
import {
  type JSONPath,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
  stripComments,
} from "jsonc-parser";

// jsonc-parser's own `modify` reformats the lines around an edit and drops the comments beside a
// removed item. These edits use its tree instead, and `cut` is the exact inverse of `append`.

const endOf = ({ offset, length }: Node): number => offset + length;
const withoutBom = (text: string): string => text.replace(/^\uFEFF/, " ");
const options = { allowTrailingComma: true, allowEmptyContent: true };

/** Many questions are asked of each text, so the last one's tree is kept. */
let latest: { text: string; root: Node | undefined; errors: ParseError[] } | undefined;

function parsed(text: string): NonNullable<typeof latest> {
  if (latest?.text === text) return latest;
  const errors: ParseError[] = [];
  latest = { text, errors, root: parseTree(withoutBom(text), errors, options) };
  return latest;
}

/** Throws `DAMAGED_FILE`, with the line, unless the text is JSON with optional comments. */
function requireJsonc(path: string, text: string): void {
  let error: ParseError | undefined;
  try {
    [error] = parsed(text).errors;
  } catch (cause) {
    throw cause instanceof RangeError ? damagedFile(path, "it is nested too deeply.") : cause;
  }
  if (!error) return;
  const fault = printParseErrorCode(error.error).replace(/\B[A-Z]/g, " $&");
  const line = text.slice(0, error.offset).split("\n").length;
  throw damagedFile(path, `it is not valid JSON (${fault.toLowerCase()}).`, line);
}

/** Throws `DAMAGED_FILE` unless the text is such JSON, and has at each of some paths a list or nothing. */
export function requireLists(file: string, text: string, lists: string[][]): void {
  requireJsonc(file, text);
  for (const list of lists) {
    for (let depth = 0; depth <= list.length; depth++) {
      const path = list.slice(0, depth);
      const [type, name] = depth < list.length ? ["object", "an object"] : ["array", "a list"];
      if ((nodeAt(text, path)?.type ?? type) !== type)
        throw damagedFile(file, `${path.join(".") || "its content"} must be ${name}.`);
    }
  }
}

/** Of a key that is given twice, hosts read the last. */
function childOf(node: Node | undefined, step: JSONPath[number]): Node | undefined {
  if (typeof step === "number") return node?.type === "array" ? node.children?.[step] : undefined;
  if (node?.type !== "object") return undefined;
  return node.children?.findLast(({ children }) => children?.[0]?.value === step)?.children?.[1];
}

export function nodeAt(text: string, path: JSONPath): Node | undefined {
  return path.reduce(childOf, parsed(text).root);
}

export function textOf(text: string, node: Node): string {
  return text.slice(node.offset, endOf(node));
}

export function replace(text: string, node: Node, content: string): string {
  return text.slice(0, node.offset) + content + text.slice(endOf(node));
}

/** Whether an object or a list holds nothing, not even a comment. */
export function isBare(text: string, node: Node): boolean {
  return /^[[{]\s*[\]}]$/.test(textOf(text, node));
}

/** The offset of the last line break up to an offset, or -1. */
function lastBreak(text: string, offset: number = text.length): number {
  return Math.max(text.lastIndexOf("\n", offset), text.lastIndexOf("\r", offset));
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(lastBreak(text, offset) + 1))?.[0] ?? "";
}

/** The offset of the comma between two offsets that have only comments and space around it, or -1. */
function commaBetween(text: string, from: number, to: number): number {
  const gap = text.slice(from, to).replaceAll("\r\n", " \n");
  const index = stripComments(gap, " ").indexOf(",");
  return index < 0 ? -1 : from + index;
}

/** Adds a last item to a list or, with a key, to an object, laid out as the file is. */
export function append(text: string, parent: Node, value: unknown, key?: string): string {
  const close = endOf(parent) - 1;
  const at = text.slice(0, close).trimEnd().length;
  const last = parent.children?.at(-1);
  const eol = lineEnding(text);
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const margin = eol + indentAt(text, parent.offset);
  const label = key === undefined ? "" : `${JSON.stringify(key)}: `;
  const block = `\n${label}${JSON.stringify(value, null, unit)}`.replaceAll("\n", margin + unit);
  if (isBare(text, parent)) return text.slice(0, at) + block + margin + text.slice(close);

  // Whatever trails the last comment on its line stays with that comment.
  const lineEnd = text.slice(at, close).search(/[\r\n]/);
  const [place, item] =
    lineEnd < 0 ? [at, ` ${label}${JSON.stringify(value)}`] : [at + lineEnd, block];
  const [before, after] = [text.slice(0, place), text.slice(place)];
  if (!last) return before + item + after;
  if (commaBetween(text, endOf(last), close) >= 0) return `${before}${item},${after}`;
  return `${before.slice(0, endOf(last))},${before.slice(endOf(last))}${item}${after}`;
}

/** Takes a value out of its list or object, with its key and comma. Every comment outside it stays. */
export function cut(text: string, value: Node): string {
  const item = value.parent?.type === "property" ? value.parent : value;
  const { parent } = item;
  if (!parent?.children) return text;
  const index = parent.children.indexOf(item);
  const [previous, next] = [parent.children[index - 1], parent.children[index + 1]];
  const own = commaBetween(text, endOf(item), next?.offset ?? endOf(parent) - 1);
  const comma = own < 0 && previous ? commaBetween(text, endOf(previous), item.offset) : own;
  const spaced = comma < 0 ? text : text.slice(0, comma) + text.slice(comma + 1);
  const shift = comma >= 0 && comma < item.offset ? 1 : 0;
  const [before, after] = [spaced.slice(0, item.offset - shift), spaced.slice(endOf(item) - shift)];
  const indented = before.slice(lastBreak(before) + 1).trim() === "";
  if (!indented) return before.replace(/ $/, "") + after;
  // Joining what follows to the line above could put it inside a comment.
  if (!/^[ \t]*[\r\n]/.test(after)) return before + after;
  return before.slice(0, lastBreak(before) + 1).replace(/\r?\n$|\r$/, "") + after;
}
