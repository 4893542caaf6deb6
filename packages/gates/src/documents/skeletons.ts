import {
  bullet,
  hasTitle,
  headings,
  insertAfter,
  oneLine,
  parseLines,
  redact,
  section,
} from "@peaks/text";
import type { EvidenceId, EvidenceSpec } from "./evidence-table.js";
import { escapePlaceholders } from "./lint.js";
import { type AcceptanceItem, splitLabel } from "./prd.js";
import { isLight, type RequestType, type Role } from "./vocabulary.js";

/** A PRD's parts, where they are known beforehand. */
export interface PrdContent {
  goals?: readonly string[];
  acceptance?: readonly string[];
}

export interface NewDocument extends PrdContent {
  role: Role;
  id: string;
  sessionId: string;
  type: RequestType;
  title?: string;
  at: string;
}

const item = (text: string): string => bullet(escapePlaceholders(oneLine(redact(text))));

function part(heading: string, body: readonly string[]): string[] {
  return [`## ${heading}`, "", ...body, ""];
}

/** The parts beyond its goals that a type's PRD needs, as they look before they are filled in. */
function blankParts(type: RequestType): Record<string, string[]> {
  if (isLight(type)) return {};
  return {
    ...(type === "refactor" && { "Preserved behavior": ["- <what must work exactly as before>"] }),
    "Acceptance criteria": [
      "<!-- One outcome a line that QA can try, failure cases too: A1, A2, and so on.",
      "End one with (manual) if no test can show it. Add Non-goals, Risks and open questions, or Frontend delta sections if they help. -->",
      "- A1: <given this, that happens>",
    ],
  };
}

function prdParts({ type, title, id, goals = [], acceptance = [] }: NewDocument): string[] {
  const noGoals = isLight(type) ? item(title ?? id) : "- <what changes for the user, and why>";
  const items = acceptance.map((text, index) => item(`A${index + 1}: ${splitLabel(text).rest}`));
  const parts = {
    Goals: goals.length > 0 ? goals.map(item) : [noGoals],
    ...blankParts(type),
    ...(items.length > 0 && { "Acceptance criteria": items }),
  };
  return Object.entries(parts).flatMap(([heading, body]) => part(heading, body));
}

/** A PRD with a blank part added for each that its new type needs and that it lacks. */
export function withPartsFor(type: RequestType, prd: string): string {
  const lines = parseLines(prd);
  const lacking = Object.entries(blankParts(type)).filter(([heading]) => !section(lines, heading));
  const status = headings(lines).find((heading) => hasTitle(heading, "status"));
  const added = lacking.flatMap(([heading, body]) => part(heading, body));
  return insertAfter(prd, status && status.line > 1 ? status.line - 1 : lines.length, added);
}

/** The text of a new request document. */
export function documentSkeleton(document: NewDocument): string {
  const { role, id, sessionId, type, title, at } = document;
  return [
    `# ${role.toUpperCase()} Request ${id}`,
    "",
    `- session: ${sessionId}`,
    `- type: ${type}`,
    ...(title ? [`- title: ${oneLine(redact(title))}`] : []),
    "",
    ...(role === "prd" ? prdParts(document) : []),
    "## Status",
    "",
    `- created: ${at}`,
    `- last update: ${at}`,
    "- state: draft",
    "",
  ].join("\n");
}

const review = (question: string) => (): string[] => [
  `<!-- ${question}`,
  "A finding is `- [HIGH] src/a.ts:42 — what is wrong` (CRITICAL, HIGH, MED or LOW).",
  "End it with (fixed) once it is. An open CRITICAL or HIGH finding does not pass. -->",
  "",
  "<what you examined and what you found>",
  "",
  "verdict: <pass, warn or block>",
];

const perItem = (items: readonly AcceptanceItem[], gap: string): string[] =>
  items.flatMap(({ id, text }) => [
    `<!-- ${text.replaceAll("-->", "->").slice(0, 160)} -->`,
    `- ${id}: ${gap}`,
  ]);

const bodies: Record<EvidenceId, (items: readonly AcceptanceItem[]) => string[]> = {
  plan: () => [
    "## Approach",
    "",
    "<how it will work, and why this way>",
    "",
    "## Scope",
    "",
    "- <each file or folder that will change>",
  ],
  "bug-analysis": () => [
    "## Root cause",
    "",
    "<why it happens, not only where>",
    "",
    "## Fix approach",
    "",
    "<the smallest change that removes the cause, and the test that fails without it>",
  ],
  "test-cases": (items) =>
    perItem(items, "<the name of each test that will show it, in backticks>"),
  "code-review": review(
    "Read the diff as a stranger: is it correct, tested, and no more than was asked?",
  ),
  "security-review": review(
    "Follow outside input through the diff: injection, access, secrets, dependencies.",
  ),
  "perf-baseline": review(
    "What does the change cost on large input? Measure, or say why it cannot matter.",
  ),
  "test-report": (items) => [
    "<!-- Try each item for real. Only what you saw work is a pass. -->",
    "",
    ...perItem(items, "<pass, fail, blocked or unverified> <what you ran and saw>"),
    "",
    "verdict: <pass, return-to-rd or blocked>",
  ],
  "security-findings": review(
    "The review read the code; here, give the running code bad and hostile input.",
  ),
  "performance-findings": review(
    "Time it as a user meets it. Where the perf baseline already did, cite that.",
  ),
  handoff: () => ["<where the work stands>"],
};

/** The text of a piece of evidence that is still to be written. It counts as missing as it is. */
export function evidenceSkeleton(
  spec: EvidenceSpec,
  requestId: string,
  items: readonly AcceptanceItem[],
): string {
  return [`# ${spec.title} ${requestId}`, "", ...bodies[spec.id](items), ""].join("\n");
}
