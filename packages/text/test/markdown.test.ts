import fc from "fast-check";
import { expect, test } from "vitest";
import { appendLines, editLine, insertAfter } from "../src/markdown/edit.js";
import { splitFrontmatter } from "../src/markdown/frontmatter.js";
import { oneLine } from "../src/markdown/inline.js";
import { fields, listItems } from "../src/markdown/items.js";
import { parseLines } from "../src/markdown/lines.js";
import { section } from "../src/markdown/sections.js";

const pairs = (text: string) => fields(parseLines(text)).map(({ key, value }) => `${key}=${value}`);

test.each([
  "- state: draft",
  "\uFEFF* State : draft  \r\n",
  "+ **state:** `draft`",
  "3. `STATE`：**draft**",
  "state: draft <!-- was: x -->",
])("%j is one field", (text) => expect(pairs(text)).toEqual(["state=draft"]));

test.each([
  "```\na: 1\n```\nb: 2",
  "~~~~\n~~~\n```\na: 1\n~~~~\nb: 2",
  "- item\n  ```yaml\n  a: 1\n  ```\nb: 2",
  "<!--\n```\na: 1\n--> b: 2",
  "```\n<!--\n```\nb: 2",
  "`<!--` opens nothing\n```x``` neither\nb: 2",
])("fences and comments are never data in %j", (text) => expect(pairs(text)).toEqual(["b=2"]));

test("a section takes in its subsections and its repeats, and items their wrapped lines", () => {
  const lines = parseLines(
    "## 2. **GOALS**:\n- a\n  wraps\n  - [x] b\n### Sub\n1) c\n---\n## Other\n- d\n## Goals (more) ##\n* e",
  );
  expect(listItems(section(lines, "Goals")!).map(({ text }) => text)).toEqual([
    "a wraps",
    "b",
    "c",
    "e",
  ]);
  expect(section(lines, "Goal")).toBeUndefined();
});

test("frontmatter is split off, and a lone rule is none", () => {
  expect(splitFrontmatter("\uFEFF---\r\na: 1\r\n---\r\nbody")).toEqual({
    header: "a: 1\n",
    body: "body",
  });
  expect(splitFrontmatter("---\nbody").header).toBeUndefined();
});

const documents = fc.string({
  unit: fc.constantFrom("a", ":", "\n", "\r\n", "```", "<!--", "-->", "- ", "# ", "中", " "),
});

test("an edit changes its own line and no other byte", () => {
  fc.assert(
    fc.property(documents, fc.nat(), (text, pick) => {
      const raws = parseLines(text).map(({ raw }) => raw);
      const at = pick % raws.length;
      expect(editLine(`\uFEFF${text}`, at + 1, (raw) => `${raw}§`).replace("§", "")).toBe(
        `\uFEFF${text}`,
      );
      expect(parseLines(insertAfter(text, at + 1, ["§"])).map(({ raw }) => raw)).toEqual(
        raws.toSpliced(at + 1, 0, "§"),
      );
      expect(appendLines(text, ["§"]).startsWith(text)).toBe(true);
    }),
  );
});

test("users' text on one line hides nothing and adds nothing", () => {
  fc.assert(
    fc.property(documents, (text) => {
      expect(fields(parseLines(`- note: ${oneLine(text)}\n- b: 2`)).map(({ key }) => key)).toEqual([
        "note",
        "b",
      ]);
    }),
  );
});
