import {
  bullet,
  hasSecret,
  hasTitle,
  headings,
  insertAfter,
  nameSome,
  oneLine,
  parseLines,
  redact,
  section,
} from "@peaks/text";
import { type EvidenceId, type EvidenceSpec, soleReview } from "./evidence-table.js";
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
  small?: boolean;
}

const item = (text: string): string => bullet(escapePlaceholders(oneLine(redact(text))));

function part(heading: string, body: readonly string[]): string[] {
  return [`## ${heading}`, "", ...body, ""];
}

/** The parts beyond its goals that a type's PRD needs, as they look before they are filled in. */
function blankParts(type: RequestType, small = false): Record<string, string[]> {
  if (isLight(type)) return {};
  return {
    ...(type === "refactor" && { "Preserved behavior": ["- <what must work exactly as before>"] }),
    "Acceptance criteria": [
      "<!-- One outcome a line that QA can try, failure cases too: A1, A2, and so on.",
      "End one with (manual) if no test can show it. Add Non-goals, Risks and open questions, or Frontend delta sections if they help. -->",
      "- A1: <given this, that happens>",
    ],
    ...(small && {
      "Test cases": [
        "<!-- Only for several items: name each one's tests, as in - A1: `takes ten percent off` -->",
      ],
    }),
  };
}

function prdParts({ type, title, id, small, goals = [], acceptance = [] }: NewDocument): string[] {
  const gap =
    small && type === "bugfix"
      ? "what goes wrong, and its cause"
      : "what changes for the user, and why";
  const noGoals = isLight(type) ? item(title ?? id) : `- <${gap}>`;
  const items = acceptance.map((text, index) => item(`A${index + 1}: ${splitLabel(text).rest}`));
  const parts = {
    Goals: goals.length > 0 ? goals.map(item) : [noGoals],
    ...blankParts(type, small),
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

/** What a skeleton can say beforehand. */
export interface Known {
  /** The items that the document answers for, each with the names of its tests. */
  items: readonly (AcceptanceItem & { tests?: readonly string[] })[];
  files?: readonly string[];
}

const inComment = (text: string): string => oneLine(redact(text)).replaceAll("-->", "->");
const RESULT_GAP = "<pass, fail, blocked or unverified> — <what you ran and saw>";

function perItem({ items }: Known, gap: string, filled: (tests: string) => string): string[] {
  return items.flatMap(({ id, text, tests = [] }) => {
    const quoted = tests.map((name) => (name.includes("`") ? `\`\` ${name} \`\`` : `\`${name}\``));
    return [
      // A redacted item could not be tried as it is written.
      `<!-- ${hasSecret(text) ? `See ${id} in the PRD.` : inComment(text).slice(0, 600)} -->`,
      `- ${id}: ${tests.length > 0 ? filled(oneLine(quoted.join(", "))) : gap}`,
    ];
  });
}

const review =
  (question: string) =>
  (known: Known): string[] => [
    `<!-- ${question}`,
    ...(known.files?.length
      ? [`Name the changed files that you examined: ${inComment(nameSome(known.files, 20))}`]
      : []),
    "A finding is `- [HIGH] src/a.ts:42 — what is wrong` (CRITICAL, HIGH, MED or LOW).",
    "End it with (fixed) once it is. An open CRITICAL or HIGH finding does not pass. -->",
    "",
    "<what you examined, then each finding or: No findings>",
    "",
    ...perItem(known, RESULT_GAP, String),
    "verdict: <pass, warn or block>",
  ];

const bodies: Record<EvidenceId, (known: Known) => string[]> = {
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
  "test-cases": (known) =>
    perItem(known, "<the name of each test that will show it, in backticks>", String),
  "code-review": review(
    "Read the diff as a stranger: is it correct, tested, and no more than was asked?",
  ),
  "security-review": review(
    "Follow outside input through the diff: injection, access, secrets, dependencies.",
  ),
  "perf-baseline": review(
    "What does the change cost on large input? Measure, or say why it cannot matter.",
  ),
  "test-report": (known) => [
    "<!-- Items whose tests pass are filled in. Try each for real, and change any that does not work.",
    "If you write more than the results, rate each fault as a review does, or say: No findings. -->",
    "",
    ...perItem(known, RESULT_GAP, (tests) => `pass — by the tests ${tests}`),
    "",
    "verdict: <pass, return-to-rd or blocked>",
  ],
  "security-findings": review(
    "The review read the code; here, give the running code bad and hostile input.",
  ),
  "performance-findings": review(
    "Time it as a user meets it. Where the perf baseline already did, cite that, and repeat none of its findings.",
  ),
  handoff: () => ["<where the work stands>"],
};

/** The text of a piece of evidence that is still to be written. It counts as missing as it is. */
export function evidenceSkeleton(spec: EvidenceSpec, requestId: string, known: Known): string {
  const body =
    spec === soleReview
      ? review(
          "The only review. Is the diff correct, and no more than was asked? Does each test expect the right thing? What of hostile and of large input?",
        )
      : bodies[spec.id];
  return [`# ${spec.title} ${requestId}`, "", ...body(known), ""].join("\n");
}
