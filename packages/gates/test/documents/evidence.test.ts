import { parseLines } from "@peaks/text";
import { expect, test } from "vitest";
import { evidenceFaults, whyMissing } from "../../src/documents/evidence.js";
import { evidenceTable } from "../../src/documents/evidence-table.js";
import { openFindings } from "../../src/documents/finding.js";
import { readResults } from "../../src/documents/results.js";
import { statedVerdict } from "../../src/documents/review.js";
import { evidenceSkeleton } from "../../src/documents/skeletons.js";

test.each(evidenceTable.map((spec) => [spec.id, spec] as const))(
  "the skeleton of %s counts as missing",
  (_, spec) => {
    expect(
      whyMissing(
        parseLines(evidenceSkeleton(spec, "a", { items: [{ id: "A1", text: "x --> y" }] })),
      ),
    ).toContain("placeholder");
  },
);

test.each(["", "# A\n## B\n---\n-\n", "Title\n=====\n", "<!-- text -->\n```\ncode\n```", "- TBD"])(
  "%j has no text",
  (text) => {
    expect(whyMissing(parseLines(text))).toBe("has no text");
  },
);

test.each([
  ["verdict: block\nverdict: pass", "pass"],
  ["- **Verdict**： ✅ PASS — with thanks", "pass"],
  ["## Verdict: `warn`", "warn"],
  ["verdict: Return to RD", "return-to-rd"],
  ["gateAction: block", "block"],
  ["verdict: pass\nverdict: pending", undefined],
  ["verdict: pass/warn/block", undefined],
  ["verdict: pass or block", undefined],
  ["verdict: pass?", undefined],
  ["verdict: passable", undefined],
  ["verdict: ~~pass~~", undefined],
  ["verdict: not pass", undefined],
  ["verdict: constructor", undefined],
])("%j states %s", (text, verdict) => expect(statedVerdict(parseLines(text))).toBe(verdict));

test("findings are read as people type them", () => {
  const text = [
    "- [HIGH] src/a.ts:42 — leaks\n  on error",
    "* **[critical]** `b.py:7` - injection",
    "- [x] [Medium] naming",
    "### [LOW] c.go: typo",
    "- **HIGH**: races on save",
    "- [HIGH] gone (Fixed).",
    "- CRITICAL: none. HIGH: none.",
    "| HIGH | 0 |",
    "- High: coverage is good",
    "- [high](https://example.com) is a link",
  ].join("\n");
  expect(openFindings(parseLines(text))).toEqual([
    { severity: "HIGH", file: "src/a.ts", line: 42, hint: "leaks on error" },
    { severity: "CRITICAL", file: "b.py", line: 7, hint: "injection" },
    { severity: "MED", hint: "naming" },
    { severity: "LOW", file: "c.go", hint: "typo" },
    { severity: "HIGH", hint: "races on save" },
  ]);
});

test.each([
  "- [CRITICAL] No authentication on /admin",
  "- **CRITICAL** src/a.js:1 — injection",
  "- src/a.js:1 [CRITICAL] injection",
  "- 🔴 [CRITICAL] x",
  "> - ［CRITICAL］ x",
  "- [CRITICAL] .env is served",
  "- [CRITICAL]",
])("%j is an open finding", (text) =>
  expect(openFindings(parseLines(text))).toMatchObject([{ severity: "CRITICAL" }]),
);

test.each([
  "No [CRITICAL] or [HIGH] findings.",
  "- HIGH: no open findings",
  "- [HIGH] None.",
  "**CRITICAL**: 0",
  "### HIGH:",
])("%j is no finding", (text) => expect(openFindings(parseLines(text))).toEqual([]));

test("a pass makes up for a failure only in a later round, in a list or a table", () => {
  const rounds =
    "- A1: fail\nverdict: return-to-rd\n- **a1**: Pass, twice\n| A2 | blocked | no key |\n- A2: pass\n- A3: maybe\n- A4: pass\n- A4: skipped";
  expect(
    [...readResults(parseLines(rounds), ["A1", "A2", "A3", "A4"]).results].map(
      ([id, { result }]) => `${id} ${result}`,
    ),
  ).toEqual(["A1 pass", "A2 blocked", "A4 unverified"]);
});

test.each([
  ["test-cases", "A1, A10 and `A3`\n```\nA2\n```", ["has no case for A2"]],
  [
    "bug-analysis",
    "## root cause\nA race.\n## Fix approach\n",
    ['has no text under "## Fix approach"'],
  ],
  ["code-review", "# Review\nverdict: pass", ["says nothing about what was reviewed"]],
])("%s must hold its parts", (id, text, faults) => {
  const spec = evidenceTable.find((each) => each.id === id)!;
  const ids = id === "test-cases" ? ["A1", "A2", "A3"] : [];
  expect(evidenceFaults(spec, parseLines(text), { ids, files: [] })).toEqual(faults);
});
