import * as v from "valibot";
import { expect, test } from "vitest";
import { parseYaml, repairYaml, type YamlOptions } from "../src/yaml.js";

const parse = (text: string, options?: YamlOptions) => parseYaml("f", v.unknown(), text, options);

test.each([
  ["text", ["5.10", "true", "null", "null"]],
  ["keywords", ["5.10", true, null, "null"]],
  ["standard", [5.1, true, null, "null"]],
] as const)("reads values as %s", (values, expected) => {
  expect(parse('[5.10, true, null, "null"]', { values })).toEqual(expected);
});

test("takes merges, unknown tags and a bracket closed at the margin", () => {
  expect(parse("a: &a { b: !x c }\nd:\n  <<: *a\ne: [\n  f,\n]")).toEqual({
    a: { b: "c" },
    d: { b: "c" },
    e: ["f"],
  });
});

const levels = [..."bcdefghij"].map(
  (name, at) => `${name}: &${name} [${`*${"abcdefghi"[at]},`.repeat(9)}]`,
);

test.each([
  ["a: 1\na: hunter2", /^f:3 is damaged: it is not valid YAML \(duplicated mapping key\)\.$/],
  ["a: [\n\n", /^f:2 is damaged/],
  ["a: &a [*a]", /circular/],
  [["a: &a x", ...levels].join("\n"), /aliases expand too far/],
])("%j is damaged", (text, message) => {
  expect(() => parse(text, { offset: 1 })).toThrow(message);
});

test("repairs what people type, and leaves what is YAML already", () => {
  const typed = "**Title**： Export: CSV\nid: 'a' # why\nneeds:\n\t* b\ntext: >-\n  c: d";
  expect(parse(repairYaml(typed))).toEqual({
    Title: "Export: CSV",
    id: "a",
    needs: ["b"],
    text: "c: d",
  });
});
