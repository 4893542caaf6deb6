import { parseLines } from "@peaks/text";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseDocument } from "../../src/documents/document.js";
import { editDocument } from "../../src/documents/edit-document.js";
import { lint } from "../../src/documents/lint.js";
import { acceptanceItems, prdFaults } from "../../src/documents/prd.js";
import { documentSkeleton } from "../../src/documents/skeletons.js";
import { statesOf } from "../../src/documents/vocabulary.js";

const at = "2030-01-01T00:00:00.000Z";

describe("the state", () => {
  test.each([
    "## Status\n- state: draft\n## Status\n- state: qa-handoff",
    "## Status\n- state: qa-handoff\n```\n- state: draft\n```\n<!-- state: draft -->",
    "\uFEFF## STATUS\r\n* **State**： `QA-Handoff`  \r\n",
    "state: qa-handoff (waiting)",
    "## Status\n1. state: QA handoff.\n## Design\n- State: kept in Redux",
  ])("of %j is qa-handoff", (text) => {
    expect(parseDocument("rd", text)).toMatchObject({ state: "qa-handoff", damage: undefined });
    expect(parseDocument("rd", editDocument("rd", text, { at, state: "running" })).state).toBe(
      "running",
    );
  });

  test.each([
    ["# RD Request a\n", 2],
    ["## Status\n- state: draft\n## Status\n- state: qa-handof", 4],
    ["- state: verdict-issued", 1],
    ["- type: epic\n- state: draft", 1],
  ])("of %j is damaged at line %d", (text, line) =>
    expect(parseDocument("rd", text).damage?.line).toBe(line),
  );
});

test("an edit changes only the lines it means to", () => {
  const lines = [
    "\uFEFF# RD Request a",
    "- mine: 1",
    "## Status",
    "- state: draft",
    "## Status",
    "* Last Update: 2020-01-01 ",
    "* **state**: `draft` <!-- keep -->",
  ];
  const tail = ["", "## Notes", "no newline"];
  expect(
    editDocument("rd", [...lines, ...tail].join("\r\n"), { at, state: "running", note: "go" }),
  ).toBe(
    [
      ...lines.slice(0, 5),
      `* Last Update: ${at} `,
      "* **state**: `running` <!-- keep -->",
      `- transition note (${at}): go`,
      ...tail,
    ].join("\r\n"),
  );
});

test("no title or note can change the state, hide a line or leave a placeholder", () => {
  const hostile = fc.string({
    unit: fc.constantFrom(
      "\n",
      "\r",
      "- state: blocked",
      "<!--",
      "```",
      "<gap>",
      "## Status",
      "$&",
      "\u2028",
      " x",
    ),
  });
  const edit = fc.record({
    state: fc.constantFrom(...statesOf("prd")),
    note: hostile.map((text) => `n${text}`),
    newRound: fc.boolean(),
  });
  fc.assert(
    fc.property(hostile, fc.array(edit, { minLength: 1 }), (title, edits) => {
      const skeleton = documentSkeleton({
        role: "prd",
        id: "a",
        sessionId: "s",
        type: "docs",
        title,
        at,
      });
      const document = parseDocument(
        "prd",
        edits.reduce((text, each) => editDocument("prd", text, { at, ...each }), skeleton),
      );
      expect(document).toMatchObject({
        state: edits.at(-1)!.state,
        type: "docs",
        notes: { length: edits.length },
      });
      expect(lint(document.lines)).toEqual([]);
    }),
  );
});

test.each([
  ["- <what it does>", "error"],
  ["GET /users/<id>", "warning"],
  ["<填写目标>", "error"],
  ["<a short description>", "error"],
  ["* ...", "error"],
  ["Rounding is TBD", "warning"],
  ["`<id>` and ``a ` <b c>``", undefined],
  ['<details open><br/><img src="a.png"> <Card>x</Card>', undefined],
  ["<https://example.com> <me@example.com> [a](<b c>)", undefined],
  ["List<String> and Map<K, List<V>> and parse::<T>()", undefined],
  ["if a < b and c > d, or n <5 and m >3, or x <y => z", undefined],
  ["- wait...", undefined],
])("lint of %j: %s", (text, severity) =>
  expect(lint(parseLines(text))[0]?.severity).toBe(severity),
);

test("acceptance items go by label, else by position, and never share an id", () => {
  const ids = (body: string) =>
    acceptanceItems(parseLines(`## Acceptance Criteria\n${body}`)).map(({ id }) => id);
  expect(ids("1. one\n   - nested\n2. [ ] two")).toEqual(["A1", "A2", "A3"]);
  expect(ids("- **a1:** one\n  - nested\n- A2：two\n- A2: again\n- AC-9: nine")).toEqual([
    "A1",
    "A1.1",
    "A2",
    "A2.1",
    "AC-9",
  ]);
});

test("a PRD needs its parts filled in", () => {
  expect(
    prdFaults(
      parseLines("## Goals\n- TODO\n## Acceptance criteria\n- A1:\n## Preserved behaviour\nAll."),
      "refactor",
    ),
  ).toEqual(['nothing under "## Goals"', "A1 says nothing"]);
});
