import { oneLine, parseLines } from "@peaks/text";
import type { Documents } from "./change.js";
import { METADATA } from "./change.js";
import { DEFAULT_SCHEMA } from "./paths.js";
import type { DeltaRequest, RenderRequest, RequirementRequest } from "./request.js";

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
      return section(
        `${group + 1}. ${oneLine(heading).replace(/^\d+[.)] /, "")}`,
        lines.join("\n"),
      );
    }),
  );
}

const header = (name: string): string => `### Requirement: ${oneLine(name)}`;

function requirement({ name, text, scenarios }: RequirementRequest): string {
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

function delta({ purpose, added, modified, removed, renamed }: DeltaRequest): string {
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
