import { requestTypes } from "@peaks/artifacts";
import { analyze } from "@peaks/graph";
import { PeaksError, parseData, readText } from "@peaks/runtime-fs";
import * as v from "valibot";
import type { NewDefinition } from "../format/definition.js";
import { parseWdId, wdIdOf } from "../format/ids.js";
import { isMapping, listOf, lowerKeys } from "../format/yaml.js";
import type { Group } from "../read.js";
import { idSource } from "./used-ids.js";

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

/** A WD before it has its place in a group. */
export type Draft = Omit<NewDefinition, "id"> & { id?: string };

/** YAML takes `- A1: it works` for a where its writer meant a sentence. */
const Sentence = v.union([
  v.string(),
  v.pipe(
    v.record(v.string(), v.string()),
    v.transform((pairs) =>
      Object.entries(pairs)
        .map((pair) => pair.join(": "))
        .join(", "),
    ),
  ),
]);

const Item = v.object({
  id: v.optional(v.string()),
  title: v.pipe(v.string(), v.trim(), v.nonEmpty("a title is required")),
  summary: v.optional(v.string()),
  type: v.optional(v.pipe(v.string(), v.toLowerCase(), v.picklist(requestTypes))),
  acceptance: listOf(Sentence),
  needs: listOf(v.string()),
});

const keys = ["id", "title", "summary", "type", "acceptance", "needs"];

/** A misspelt `needs` would drop a dependency without a word, so an unknown key is refused. */
const Drafts = v.pipe(
  v.array(
    v.pipe(
      v.unknown(),
      v.check(
        (item) => !isMapping(item) || Object.keys(item).every((key) => keys.includes(key)),
        ({ input }) =>
          `it has the keys ${Object.keys(Object(input)).join(", ")}, and may have ${keys.join(", ")}`,
      ),
      Item,
    ),
    "it must hold a list of work definitions",
  ),
  v.nonEmpty("its list is empty"),
);

/** The list in a YAML or JSON file. It may also be the value of the file's only key. */
export async function readDrafts(root: string, path: string): Promise<Draft[]> {
  const text = readText(root, path);
  if (text === undefined) throw new PeaksError("FILE_NOT_FOUND", `${path} does not exist.`);
  const data = (await import("../format/full-yaml.js")).parseYaml(path, text);
  const values = isMapping(data) ? Object.values(data) : [];
  return parseData(path, Drafts, lowerKeys(values.length === 1 ? values[0] : data, 1));
}

/** Gives drafts their ids, and refuses them all, naming every cause, if the graph would be unsound. */
export function placeDrafts(
  group: Group,
  used: ReadonlySet<string>,
  drafts: readonly Draft[],
): NewDefinition[] {
  const chosen = drafts.flatMap(({ id }) => (id ? parseWdId(id) : []));
  const nextId = idSource(used, chosen);
  const named = drafts.map((draft) => ({
    ...draft,
    id: draft.id ? parseWdId(draft.id) : nextId(),
  }));
  const resolve = (need: string): string[] => {
    const titled = [named, group.wds]
      .map((wds) => wds.filter(({ title }) => title.toLowerCase() === need.toLowerCase()))
      .find((matches) => matches.length > 0);
    return titled?.map(({ id }) => id) ?? need.split(",").map((id) => wdIdOf(id) ?? id);
  };
  const placed = named.map((draft) => ({
    ...draft,
    needs: [...new Set(draft.needs.flatMap((need) => wdIdOf(need) ?? resolve(need.trim())))],
  }));
  const added = new Set(placed.map(({ id }) => id));
  const problems = [
    ...chosen.filter((id) => used.has(id)).map((id) => `${id} has been used before`),
    ...analyze([...group.wds, ...placed])
      .faults.filter(({ ids }) => ids.some((id) => added.has(id)))
      .map(({ message }) => message),
  ];
  if (problems.length === 0) return placed;
  throw new PeaksError("INVALID_GROUP", `Nothing was added: ${problems.join("; ")}.`, {
    data: { causes: problems },
  });
}
