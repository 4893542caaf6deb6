import { requestTypes } from "@peaks/gates/documents";
import { damagedFile, parseData, requireText } from "@peaks/runtime-fs";
import { nameSome } from "@peaks/text";
import * as v from "valibot";
import type { NewDefinition } from "../format/definition.js";
import { isMapping, listOf, lowerKeys } from "../format/yaml.js";

export const draftTemplate: string = `# One item for each work definition. \`needs\` takes ids or titles.
# Optional: \`id\` (WD-01) and \`type\` (${requestTypes.join(", ")}).
- title: Store invoices
  summary: What changes, and why.
  acceptance:
    - A saved invoice can be read back
- title: Export invoices
  summary: What changes, and why.
  acceptance:
    - The export has a row for each invoice
  needs: [Store invoices]`;

const MAX_DRAFT_LENGTH = 1_000_000;

/** A WD before it has its place in a group. */
export type Draft = Omit<NewDefinition, "id"> & { id?: string };

/** YAML takes `- A1: it works` for a mapping where its writer meant a sentence. */
const sentenceOf = (pairs: Record<string, string>): string =>
  Object.entries(pairs)
    .map((pair) => pair.join(": "))
    .join(", ");

const Sentence = v.union([
  v.string(),
  v.pipe(v.record(v.string(), v.nullable(v.string(), "")), v.transform(sentenceOf)),
]);

const text = v.pipe(
  v.optional(v.string(), ""),
  v.transform((value) => (/^(null|~)?$/.test(value.trim()) ? undefined : value.trim())),
);

const Item = v.looseObject({
  id: text,
  title: v.pipe(text, v.string("a title is required")),
  summary: text,
  type: v.pipe(
    text,
    v.transform((type) => type?.toLowerCase()),
    v.optional(v.picklist(requestTypes)),
  ),
  acceptance: listOf(Sentence),
  needs: listOf(v.string()),
});

const Drafts = v.pipe(
  v.array(Item, "it must hold a list of work definitions"),
  v.nonEmpty("its list is empty"),
);

/** A list as an agent may paste it: in a code fence, with tabs, or with any line ending. */
function unwrap(typed: string): string {
  return typed
    .replace(/\r\n?/g, "\n")
    .replace(/^\uFEFF/, "")
    .replace(/^```.*$/gm, "")
    .replace(/^\t+/gm, (tabs) => "  ".repeat(tabs.length));
}

/** The list in a YAML or JSON file. It may also be the value of the file's only key. */
export async function readDrafts(
  root: string,
  path: string,
): Promise<{ drafts: Draft[]; warnings: string[] }> {
  const typed = requireText(root, path);
  if (typed.length > MAX_DRAFT_LENGTH) throw damagedFile(path, "it is over 1 MB. Split the list.");
  const { parseYaml } = await import("@peaks/runtime-fs/yaml");
  const data = parseYaml(path, v.unknown(), unwrap(typed));
  const values = isMapping(data) ? Object.values(data) : [];
  const drafts = parseData(path, Drafts, lowerKeys(values.length === 1 ? values[0] : data, 1));
  const unknown = [...new Set(drafts.flatMap(Object.keys))].filter((key) => !(key in Item.entries));
  // To go on without a dependency would start work too early.
  const misspelt = unknown.find((key) => /^nee|dep|requir|after|block/.test(key));
  if (misspelt)
    throw damagedFile(path, `it has the key ${misspelt}, and dependencies go under needs.`);
  const ignored = `Unknown keys were ignored: ${nameSome(unknown)}.`;
  return { drafts, warnings: unknown.length > 0 ? [ignored] : [] };
}
