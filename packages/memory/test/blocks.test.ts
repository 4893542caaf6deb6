import fc from "fast-check";
import { expect, test } from "vitest";
import { memoryBlocks, readBlocks } from "../src/blocks.js";
import { block, marked } from "./fixture.js";

test.each([
  block("Use cents"),
  `\uFEFF${block("Use cents").replaceAll("\n", " \r\n")}`,
  block("Use cents").replace(/^/gm, "  "),
  marked("\n- **Title:** Use cents\n- **KIND**： `lesson`\n\n---\n\nWhy."),
  marked('---\ntitle: "Use cents"\nkind: lesson\ntags: money\n---\nWhy.'),
  marked("kind: lesson\ntitle: Use cents\nWhy."),
  marked("Use cents\nWhy.", "kind=lesson "),
  marked("\n## Use cents\n\nWhy.", 'kind="lesson" '),
  "Text <!--peaks-memory:start kind=lesson-->Use cents\nWhy.<!--peaks-memory:end--> more",
])("reads %j", (document) => {
  const { facts, skipped } = readBlocks(document);
  expect([facts.map((fact) => ({ ...fact, body: fact.body.trim() })), skipped]).toEqual([
    [{ title: "Use cents", kind: "lesson", body: "Why." }],
    [],
  ]);
});

test("a title and a body are kept as typed", () => {
  const body = `title: not mine\n---\n\`\`\`md\n${block("Example")}\`\`\``;
  expect(readBlocks(block("`a`: prefer `b`", body)).facts).toEqual([
    { title: "`a`: prefer `b`", kind: "lesson", body },
  ]);
  expect(readBlocks(marked("Note: one\nWhy: two\n---\nthree", "kind=rule ")).facts).toEqual([
    { title: "Note: one", kind: "rule", body: "Why: two\n---\nthree" },
  ]);
});

test("markers in code are examples", () => {
  const document = `~~~\n${block("A")}~~~\nStart with \`<!-- peaks-memory:start -->\`.`;
  expect(readBlocks(document)).toEqual({ facts: [], skipped: [] });
});

test("every block that holds no fact is reported, and spoils no other", () => {
  const [start, end] = ["<!-- peaks-memory:start -->\n", "<!-- peaks-memory:end -->\n"];
  const parts = [end, block(""), block("A", "B", ""), block("A", ""), start, block("Good"), start];
  expect(readBlocks(parts.join(""))).toMatchObject({
    facts: [{ title: "Good" }],
    skipped: [
      { line: 1, reason: "it has no start marker" },
      { line: 2, reason: "it has no title" },
      { line: 8, reason: "it has no kind" },
      { line: 14, reason: "it has no body" },
      { line: 20, reason: "it has no end marker" },
      { line: 27, reason: "it has no end marker" },
    ],
  });
});

test("blocks copied into another document state the same facts", () => {
  const line = fc.oneof(
    fc.constantFrom(block("A"), marked("B", "kind=rule "), "```", "---", "title: C", "  kind: x"),
    fc.constantFrom("<!-- peaks-memory:start kind=rule -->", "<!-- peaks-memory:end -->"),
    fc.string(),
  );
  fc.assert(
    fc.property(fc.array(line, { maxLength: 20 }), (lines) => {
      const document = lines.join("\n");
      const copy = memoryBlocks(document).join("\n\n");
      expect(readBlocks(copy).facts).toEqual(readBlocks(document).facts);
    }),
  );
});
