import fc from "fast-check";
import { PURPOSE, rename, requirement, type Sample, section, spec } from "./samples.js";

const mostly = <T>(usual: fc.Arbitrary<T>, ...odd: T[]) =>
  fc.oneof({ arbitrary: usual, weight: 5 }, fc.constantFrom(...odd));

const existing = ["Login", "Logout", "Lock out", "登录"];
const oldName = mostly(fc.constantFrom(...existing), "login", "Login ##", "Reset");
const newName = mostly(fc.constantFrom("Reset", "Audit", "C#"), "Login", "lock  out");

const text = mostly(
  fc.constantFrom(
    "It SHALL work.",
    "First line,\nthen it MUST work.",
    "It MUST:\n\n\n```\n# a\n\n\n```",
  ),
  "",
  "It may work.",
  "**Level**: MUST",
  "<!-- SHALL -->",
  "It MUST.\n### Aside\nText.",
  "It MUST.\n````\n```",
);
const scenarios = mostly(
  fc.constantFrom(["Usual"], ["Usual", "Rare"]),
  [],
  ["Rare"],
  ["Usual", "Usual"],
);
const block = (name: fc.Arbitrary<string>) =>
  fc.tuple(name, text, scenarios).map((parts) => requirement(...parts));

const sectionOf = (operation: string, entry: fc.Arbitrary<string>) =>
  fc.array(entry, { minLength: 1, maxLength: 2 }).map((entries) => section(operation, ...entries));

const part = mostly(
  fc.oneof(
    sectionOf("ADDED", block(newName)),
    sectionOf("MODIFIED", block(oldName)),
    sectionOf(
      "REMOVED",
      oldName.map((name) => `### Requirement: ${name}\n**Reason**: unused\n`),
    ),
    sectionOf(
      "RENAMED",
      fc.tuple(oldName, newName).map((names) => rename(...names)),
    ),
  ),
  PURPOSE,
  "## Purpose\n<!-- to write -->\n",
  "## Notes\nText.\n",
  "## ADDED Requirements\n",
  "- TO: `### Requirement: Audit`\n",
  "<!--\n### Requirement: Hidden\n-->\n",
);

const saved = (document: fc.Arbitrary<string>) =>
  fc
    .tuple(document, mostly(fc.constant("\n"), "\r\n", " \n", "\n\n"))
    .map(([text, end]) => text.replaceAll("\n", end));

const mainSpec = fc
  .tuple(
    fc.shuffledSubarray(existing, { minLength: 3 }),
    mostly(
      fc.constant(""),
      "\n## Notes\nKept.\n",
      "\n### Aside\nText.\n",
      `\n${requirement("Login")}`,
    ),
  )
  .map(([names, tail]) => spec(...names.map((name) => requirement(name))) + tail);

const taskLine = fc.constantFrom(
  "## 1. A",
  "## 2. B",
  "- [ ] 1.1 a",
  "  * [X] 1.2 b",
  "1. [ ] 2.1 c",
  "- d",
  "```",
  "- [a](b)",
);

/** Changes that are mostly sound, with the slips that people make. */
export const generatedSample: fc.Arbitrary<Sample> = fc.record({
  spec: fc.option(saved(mainSpec), { freq: 8 }),
  delta: saved(fc.array(part, { minLength: 1, maxLength: 2 }).map((parts) => parts.join("\n"))),
  files: fc.array(taskLine, { maxLength: 4 }).map((lines) => ({ "tasks.md": lines.join("\n") })),
});
