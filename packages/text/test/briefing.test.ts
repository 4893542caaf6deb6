import fc from "fast-check";
import { expect, test } from "vitest";
import { age } from "../src/briefing/age.js";
import { layoutBriefing, type Row } from "../src/briefing/layout.js";
import { columns } from "../src/briefing/width.js";

test("rows line up, empty ones are left out, and a command stays whole", () => {
  const command = `peaks ${"x".repeat(90)}`;
  const rows: Row[] = [
    ["Note", "back\nsoon"],
    ["Plan", ""],
    ["Todo", ["a", "b"]],
  ];
  expect(
    layoutBriefing({
      title: "Cart",
      rows,
      options: [{ id: "go", label: "Go on", command, recommended: true }],
    }),
  ).toEqual([
    "Cart",
    "  Note      back soon",
    "  Todo      a",
    "            b",
    "",
    "  1. Go on (recommended)",
    `     ${command}`,
  ]);
});

test("any text fits 80 columns and the lines allowed", () => {
  const text = fc.string({
    unit: fc.constantFrom("word ", "长", "x", "\n"),
    maxLength: 150,
    size: "max",
  });
  const row = fc.tuple(fc.constant("Label"), fc.oneof(text, fc.array(text, { maxLength: 9 })));
  fc.assert(
    fc.property(text, fc.array(row, { maxLength: 16 }), (title, rows) => {
      const lines = layoutBriefing({ title, rows }, 20);
      expect(lines.length).toBeLessThanOrEqual(20);
      expect(lines.filter((line) => columns(line) > 80)).toEqual([]);
    }),
  );
});

test.each([
  [59e3, "just now"],
  [60e3, "1 minute ago"],
  [72e5, "2 hours ago"],
  [7 * 864e5, "7 days ago"],
])("%d ms is %s", (ms, words) => {
  expect(age(new Date(0), new Date(ms))).toBe(words);
});
