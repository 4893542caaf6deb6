import { repository } from "@peaks/testkit";
import { expect, test } from "vitest";
import { changedSince, readTree } from "../src/index.js";

const block = (name: string) => `\ntest("${name}", () => {\n  plan(1);\n  is(${name});\n});\n`;
const [base, mine, theirs] = [`// cart\n${block("old")}`, block("mine"), block("theirs")];

test.each([
  ["theirs and then mine", theirs + mine, []],
  ["mine and then theirs", mine + theirs, []],
  ["theirs and an edit of mine", theirs + mine.replace("is(", "not("), ["a.js"]],
  [
    "theirs and mine in another order",
    theirs + mine.replace(/(.*plan.*\n)(.*\n)/, "$2$1"),
    ["a.js"],
  ],
  ["mine alone", mine, ["a.js"]],
])("where both sides append alike tests, %s", (_, appended, expected) => {
  const project = repository({ "a.js": base });
  const versionOf = (text: string) =>
    `100644 ${project.write({ "a.js": text }).git("hash-object", "-w", "a.js")}`;
  const change = (before: string, after: string) => [
    { path: "a.js", before: versionOf(before), after: versionOf(after) },
  ];
  const [then, now] = [change(base, base + mine), change(base + theirs, base + appended)];
  expect(changedSince(readTree(project), then, now).map(({ path }) => path)).toEqual(expected);
});

test.each([
  ["deleted a line", "a\nc\n", ["a.js"]],
  ["taken in a part of the change", "a\nb\nc\nd\n", []],
])("a file that is as it was, on a base that has %s", (_, newBase, expected) => {
  const project = repository({ "a.js": "" });
  const [was = "", moved = "", after = ""] = ["a\nb\nc\n", newBase, "a\nb\nc\nd\ne\n"].map(
    (text) => `100644 ${project.write({ "a.js": text }).git("hash-object", "-w", "a.js")}`,
  );
  const from = (before: string) => [{ path: "a.js", before, after }];
  const changed = changedSince(readTree(project), from(was), from(moved));
  expect(changed.map(({ path }) => path)).toEqual(expected);
});
