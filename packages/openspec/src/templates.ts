import { PeaksError, parseJson, relativePath, requireText } from "@peaks/runtime-fs";
import { isId, oneLine, parseLines, redact } from "@peaks/text";
import * as v from "valibot";
import type { Documents } from "./change.js";
import { DEFAULT_SCHEMA, METADATA } from "./paths.js";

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

const RequirementRequest = v.strictObject({ name: text, text, scenarios: v.array(Scenario) });

const DeltaRequest = v.strictObject({
  capability: v.pipe(
    v.string(),
    v.check((path) => path.split("/").every(isId), "must be one or more ids joined by /"),
  ),
  purpose: v.nullish(text),
  added: v.nullish(v.array(RequirementRequest), []),
  modified: v.nullish(v.array(RequirementRequest), []),
  removed: optionalList,
  renamed: v.nullish(v.array(v.strictObject({ from: text, to: text })), []),
});

const Deltas = v.pipe(
  v.array(DeltaRequest),
  v.check(
    (deltas) => new Set(deltas.map((d) => d.capability.toLowerCase())).size === deltas.length,
    "names a capability twice",
  ),
);

const TaskSection = v.strictObject({ heading: text, todos: optionalList, doneItems: optionalList });

const RenderRequest = v.strictObject({
  changeId: v.string(),
  why: text,
  whatChanges: list,
  acceptanceCriteria: list,
  outOfScope: optionalList,
  dependencies: optionalList,
  risks: optionalList,
  design: v.nullish(v.pipe(v.string(), v.trim(), v.transform(redact))),
  tasks: v.nullish(v.array(TaskSection), []),
  deltas: v.nullish(Deltas, []),
});

type RenderRequest = v.InferOutput<typeof RenderRequest>;
export function readRenderRequest(root: string, file: string): RenderRequest {
  const path = relativePath(root, file);
  const request = parseJson(path, RenderRequest, requireText(root, path));
  const id = request.changeId;
  if (!isId(id) || !/^[a-z\d]+(?:-[a-z\d]+)*$/.test(id) || id === "archive") {
    const message = `${JSON.stringify(id.slice(0, 120))} is not a valid changeId. Use lower-case words joined by "-", as in add-login; "archive" is taken.`;
    throw new PeaksError("INVALID_ID", message);
  }
  return request;
}

/** Users' paragraphs, in which nothing can start a section or swallow the text that follows. */
function prose(text: string): string {
  const lines = parseLines(`${text.replaceAll("<!--", "<! --")}\n`);
  const fencesClose = !lines.pop()?.fenced;
  return lines
    .map(({ raw, fenced }) =>
      fenced && fencesClose
        ? raw
        : raw.replace(/^(\s*(?:(?:[-*+]|\d+[.)])\s+)?)(#|```|~~~)/, "$1\\$2"),
    )
    .join("\n");
}

const bullets = (items: string[]): string =>
  items.map((item) => prose(`- ${oneLine(item)}`)).join("\n");

const section = (title: string, body: string): string => body && `## ${title}\n\n${body}`;
const joined = (parts: string[]): string => parts.filter(Boolean).join("\n\n");

function proposal(request: RenderRequest): string {
  return joined([
    section("Why", prose(request.why)),
    section("What Changes", bullets(request.whatChanges)),
    section("Capabilities", bullets(request.deltas.map(({ capability }) => `\`${capability}\``))),
    section("Acceptance Criteria", bullets(request.acceptanceCriteria)),
    section("Out of Scope", bullets(request.outOfScope)),
    section("Dependencies", bullets(request.dependencies)),
    section("Risks", bullets(request.risks)),
  ]);
}

function tasks(request: RenderRequest): string {
  const sections = request.tasks.filter(({ todos, doneItems }) => todos[0] ?? doneItems[0]);
  return joined(
    sections.map(({ heading, todos, doneItems }, group) => {
      const lines = [...todos, ...doneItems].map((task, index) => {
        const number = `${group + 1}.${index + 1} `;
        const text = oneLine(task.startsWith(number) ? task.slice(number.length) : task);
        return `- [${index < todos.length ? " " : "x"}] ${number}${text}`;
      });
      const title = oneLine(heading).replace(/^\d+[.)] /, "");
      return section(`${group + 1}. ${title}`, lines.join("\n"));
    }),
  );
}

const header = (name: string): string => `### Requirement: ${oneLine(name)}`;

function requirement({ name, text, scenarios }: v.InferOutput<typeof RequirementRequest>): string {
  const steps = (word: string, items: string[]): string[] =>
    items.map((item, index) => `- **${index === 0 ? word : "AND"}** ${oneLine(item)}`);
  return joined([
    `${header(name)}\n${prose(text)}`,
    ...scenarios.map((scenario) =>
      [
        `#### Scenario: ${oneLine(scenario.name)}`,
        ...steps("GIVEN", scenario.given),
        ...steps("WHEN", scenario.when),
        ...steps("THEN", scenario.then),
      ].join("\n"),
    ),
  ]);
}

function delta(request: v.InferOutput<typeof DeltaRequest>): string {
  const { purpose, added, modified, removed, renamed } = request;
  const renames = renamed.map(
    ({ from, to }) => `- FROM: \`${header(from)}\`\n- TO: \`${header(to)}\``,
  );
  return joined([
    section("Purpose", prose(purpose ?? "")),
    section("ADDED Requirements", joined(added.map(requirement))),
    section("MODIFIED Requirements", joined(modified.map(requirement))),
    section("REMOVED Requirements", joined(removed.map(header))),
    section("RENAMED Requirements", joined(renames)),
  ]);
}

/** The documents of a new change. */
export function renderDocuments(request: RenderRequest, created: string): Documents {
  const skip = request.deltas.length === 0 ? "\nskip_specs: true" : "";
  const optional = { "design.md": request.design, "tasks.md": tasks(request) };
  const documents = [
    [METADATA, `schema: ${DEFAULT_SCHEMA}\ncreated: ${created}${skip}`] as const,
    ["proposal.md", proposal(request)] as const,
    ...Object.entries(optional).filter(([, text]) => text),
    ...request.deltas.map((each) => [`specs/${each.capability}/spec.md`, delta(each)] as const),
  ];
  return new Map(documents.map(([name, text]) => [name, `${text}\n`]));
}
