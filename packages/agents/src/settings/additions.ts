import { posix } from "node:path";
import { attempt, FORMAT_VERSION, formatJson, readJson, readText } from "@peaks/runtime-fs";
import { lineEnding } from "@peaks/text";
import * as v from "valibot";
import { Draft } from "../draft.js";
import type { Addition } from "../hosts/host.js";
import { nodeAt, requireLists } from "./jsonc.js";
import { Additions, emptied, prune } from "./reversible.js";

/** A block between its marks, with the line break that sets it off from the user's text. */
const BLOCK = /(\r?\n)?(?:<!--|#) peaks:install\b[\s\S]*?^(?:<!--|#) peaks:end.*(?:\r?\n)?/m;

function withBlock(path: string, before: string | undefined, text: string): string {
  const mark = (words: string): string =>
    path.endsWith(".md") ? `<!-- ${words} -->` : `# ${words}`;
  const eol = lineEnding(before ?? "");
  const block = [mark("peaks:install"), ...text.split("\n"), mark("peaks:end"), ""].join(eol);
  if (before === undefined) return block;
  return BLOCK.test(before)
    ? before.replace(BLOCK, (_, gap = "") => gap + block)
    : before + eol + block;
}

function withoutBlock(before: string | undefined): string | undefined {
  const [block, gap] = BLOCK.exec(before ?? "") ?? [];
  if (before === undefined || !block) return before;
  if (block === before && !gap) return undefined;
  const [head = "", tail = ""] = before.split(block);
  return head + (tail && !head.endsWith("\n") ? (gap ?? "") : "") + tail;
}

type Items = Extract<Addition, { is: "items" }>;

/** The items that peaks added, since the user may have had some of the same, and what stood in their place. */
const Receipt = v.object({
  items: v.array(v.string()),
  originals: v.record(v.string(), v.string()),
});
const receiptPath = ({ path }: Items): string => `${posix.dirname(path)}/.peaks-added.json`;

const itemsIn = (text: string, list: string[]): unknown[] =>
  nodeAt(text, list)?.children?.map(({ value }) => value) ?? [];

function addItems(draft: Draft, addition: Items): void {
  const { path, list } = addition;
  requireLists(path, draft.read(path) ?? "", [list]);
  const file = new Additions(draft.read(path));
  const added = addition.items.filter((item) => !itemsIn(file.text, list).includes(item));
  if (added.length === 0) return;
  for (const item of added) file.add(list, item);
  const earlier = readJson(draft.root, receiptPath(addition), Receipt);
  const items = [...new Set([...(earlier?.items ?? []), ...added])];
  const originals = { ...earlier?.originals, ...file.originals };
  draft.write(receiptPath(addition), formatJson({ version: FORMAT_VERSION, items, originals }));
  draft.write(path, file.text);
}

function removeItems(draft: Draft, addition: Items): void {
  const { path, list } = addition;
  const receipt = readJson(draft.root, receiptPath(addition), Receipt);
  let text = draft.read(path);
  if (receipt && text) {
    requireLists(path, text, [list]);
    for (const item of receipt.items.toReversed()) {
      const at = itemsIn(text, list).lastIndexOf(item);
      if (at >= 0) text = prune(text, [...list, at], receipt.originals);
    }
    draft.write(path, emptied(text, receipt.originals));
  }
  draft.write(receiptPath(addition), undefined);
}

const OWN_FILE = "`peaks install` wrote this file, and replaces it.";

/** Writes or deletes a file of peaks' own, unless the user has one of that name. */
function setFile(draft: Draft, path: string, text?: string): void {
  const comment = path.endsWith(".js") ? "//" : "#";
  if (draft.read(path)?.includes(OWN_FILE) === false)
    draft.warnings.push(`${path} is not peaks' own, so it stays as it is.`);
  else draft.write(path, text && `${comment} ${OWN_FILE}\n${text}`);
}

export function add(draft: Draft, addition: Addition): void {
  const { path } = addition;
  if (addition.is === "items") addItems(draft, addition);
  else if (addition.is === "file") setFile(draft, path, addition.text);
  else draft.write(path, withBlock(path, draft.read(path), addition.text));
}

export function takeBack(draft: Draft, addition: Addition): void {
  const { path } = addition;
  if (addition.is === "items") removeItems(draft, addition);
  else if (addition.is === "file") setFile(draft, path);
  else draft.write(path, withoutBlock(draft.read(path)));
}

/** Whether adding it would change nothing but line endings. */
export function isAdded(root: string, addition: Addition): boolean {
  const draft = new Draft(root);
  const plain = (text?: string): string | undefined => text?.replaceAll("\r\n", "\n");
  return (
    attempt(() => add(draft, addition)) === undefined &&
    plain(draft.read(addition.path)) === plain(readText(root, addition.path))
  );
}
