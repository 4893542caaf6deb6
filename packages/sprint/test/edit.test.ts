import fc from "fast-check";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { editYaml } from "../src/edit.js";

test.each([
  ["a: 1  # why\nb:   x\n", { a: 2 }, "a: 2  # why\nb:   x\n"],
  ["a:  # why\nb: 1", { a: "", c: true }, 'a: ""  # why\nb: 1\nc: true'],
  ["\uFEFFA: 1\r\n# end\r\n", { a: 2, b: { c: 3 } }, "\uFEFFA: 2\r\nb:\r\n  c: 3\r\n# end\r\n"],
  ["s: {} # ids\nz: 1\n", { s: { T: "done" } }, "s: # ids\n  T: done\nz: 1\n"],
  ["s:\n    A: x # a\n    B: y\n", { s: { B: undefined, C: "z" } }, "s:\n    A: x # a\n    C: z\n"],
  ["s:\n  A: x\n# next\nz: 1\n", { s: { A: undefined } }, "s: {}\n# next\nz: 1\n"],
  ["s: {A: x, B: y}\n", { s: { A: undefined, B: "z" } }, "s: { B: z }\n"],
  [
    "l:\n  - a: 1\n    b: |\n      text\n\n",
    { m: 1 },
    "l:\n  - a: 1\n    b: |\n      text\nm: 1\n\n",
  ],
  ["l:\n  - a\n  # - b\nk: 1\n", { m: 1 }, "l:\n  - a\n  # - b\nk: 1\nm: 1\n"],
  ["# nothing yet\n", { at: "2026-03-01" }, '# nothing yet\nat: "2026-03-01"\n'],
])("%j with %j", (before, changes, after) => {
  expect(editYaml("f.yaml", before, changes)).toBe(after);
});

test("a file with lone carriage returns is refused, not taken for one comment", () => {
  expect(() => editYaml("f.yaml", "# kit\ra: 1\r", { a: 2 })).toThrow(/carriage return/);
});

test("an edit sets what it means to and nothing else", () => {
  const key = fc.constantFrom("a", "b", "c", "task-1");
  const scalar = fc.oneof(fc.boolean(), fc.nat(), fc.string());
  const flat = fc.dictionary(key, scalar, { noNullPrototype: true });
  const old = fc.oneof(scalar, flat, fc.array(flat), fc.constantFrom(null, "two\nlines\n"));
  const style = fc.record({ indent: fc.constantFrom(2, 4), nullStr: fc.constantFrom("", "~") });
  const isMapping = (value: unknown) => value instanceof Object && !Array.isArray(value);
  fc.assert(
    fc.property(
      fc.dictionary(key, old),
      style,
      fc.constantFrom("\n", "\r\n"),
      key,
      fc.oneof(scalar, fc.dictionary(key, scalar, { minKeys: 1 })),
      (data, options, end, at, value) => {
        const source = `${stringify(data, options)}# last\n`.replaceAll("\n", end);
        const after = editYaml("f.yaml", source, { [at]: value });
        const both = isMapping(value) && isMapping(data[at]);
        const expected = both ? Object.assign({}, data[at], value) : value;
        expect(parse(after)).toEqual({ ...data, [at]: expected });
        expect(after).toContain(`# last${end}`);
      },
    ),
    { numRuns: 500 },
  );
});
