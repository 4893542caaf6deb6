import { parseLines } from "@peaks/text";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseDocument } from "../../src/documents/document.js";
import { editDocument } from "../../src/documents/edit-document.js";
import { openFindings } from "../../src/documents/finding.js";
import { lint } from "../../src/documents/lint.js";
import { acceptanceItems } from "../../src/documents/prd.js";
import { readResults } from "../../src/documents/results.js";
import { statedVerdict } from "../../src/documents/review.js";

const pieces = [
  "\n",
  "\n",
  "\n- ",
  "## Status",
  "## Acceptance criteria",
  "state: ",
  "draft",
  "A1: ",
  "pass",
  "verdict: ",
  "[HIGH] ",
  "(fixed)",
  "```",
  "<!--",
  "-->",
  "<a b>",
  "**",
  "|",
  "：",
  " ",
  "中",
];
const documents = fc.string({ unit: fc.constantFrom(...pieces), maxLength: 40, size: "max" });

function read(text: string) {
  const lines = parseLines(text);
  const { state, damage } = parseDocument("rd", text);
  return [
    state,
    damage?.line,
    lint(lines),
    acceptanceItems(lines),
    statedVerdict(lines),
    openFindings(lines),
    readResults(lines, ["A1", "A2"]),
  ];
}

test("any text reads the same with a BOM, CRLF and trailing spaces", () => {
  fc.assert(
    fc.property(documents, (text) => {
      expect(read(`\uFEFF${text.replaceAll("\n", "  \r\n")}`)).toEqual(read(text));
    }),
    { numRuns: 500 },
  );
});

test("whatever surrounds the state line, an edit takes effect and loses no other line", () => {
  fc.assert(
    fc.property(documents, documents, (before, after) => {
      const text = `${before}\n- state: draft\n${after}`;
      fc.pre(parseDocument("rd", text).state === "draft");
      const edited = editDocument("rd", text, { at: "T", state: "running", note: "n" });
      expect(parseDocument("rd", edited)).toMatchObject({
        state: "running",
        notes: [{ at: "T", text: "n" }],
      });
      expect(
        edited
          .replace("\n- last update: T\n- transition note (T): n", "")
          .replace("running", "draft"),
      ).toBe(text);
    }),
    { numRuns: 500 },
  );
});
