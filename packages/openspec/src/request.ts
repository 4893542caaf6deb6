import { PeaksError, parseJson, readText } from "@peaks/runtime-fs";
import { isId, redact } from "@peaks/text";
import * as v from "valibot";

const text = v.pipe(v.string(), v.trim(), v.nonEmpty("must not be empty"), v.transform(redact));

/** A list, of which a single entry may be given bare. */
const list = v.pipe(
  v.unknown(),
  v.transform((value) => (typeof value === "string" ? [value] : value)),
  v.array(text),
);

const optionalList = v.nullish(list, []);

const Scenario = v.strictObject({
  name: text,
  given: optionalList,
  when: v.pipe(list, v.nonEmpty()),
  // biome-ignore lint/suspicious/noThenProperty: a scenario's own word, and never a function
  then: v.pipe(list, v.nonEmpty()),
});

const Requirement = v.strictObject({ name: text, text, scenarios: v.array(Scenario) });

const Delta = v.strictObject({
  capability: v.pipe(
    v.string(),
    v.check((path) => path.split("/").every(isId), "must be one or more ids joined by /"),
  ),
  purpose: v.nullish(text),
  added: v.nullish(v.array(Requirement), []),
  modified: v.nullish(v.array(Requirement), []),
  removed: optionalList,
  renamed: v.nullish(v.array(v.strictObject({ from: text, to: text })), []),
});

const Request = v.strictObject({
  changeId: v.string(),
  why: text,
  whatChanges: list,
  acceptanceCriteria: list,
  outOfScope: optionalList,
  dependencies: optionalList,
  risks: optionalList,
  design: v.nullish(v.pipe(v.string(), v.trim(), v.transform(redact))),
  tasks: v.nullish(
    v.array(v.strictObject({ heading: text, todos: optionalList, doneItems: optionalList })),
    [],
  ),
  deltas: v.nullish(
    v.pipe(
      v.array(Delta),
      v.check(
        (deltas) => new Set(deltas.map((d) => d.capability.toLowerCase())).size === deltas.length,
        "names a capability twice",
      ),
    ),
    [],
  ),
});

export type RenderRequest = v.InferOutput<typeof Request>;
export type DeltaRequest = v.InferOutput<typeof Delta>;
export type RequirementRequest = v.InferOutput<typeof Requirement>;

export function readRequest(root: string, path: string): RenderRequest {
  const json = readText(root, path);
  if (json === undefined) throw new PeaksError("FILE_NOT_FOUND", `There is no file ${path}.`);
  const request = parseJson(path, Request, json);
  const id = request.changeId;
  if (!isId(id) || !/^[a-z\d]+(?:-[a-z\d]+)*$/.test(id) || id === "archive") {
    throw new PeaksError(
      "INVALID_ID",
      `${JSON.stringify(id.slice(0, 120))} is not a valid changeId. Use lower-case words joined by "-", as in add-login; "archive" is taken.`,
    );
  }
  return request;
}
