import { expect, test } from "vitest";
import { droppedTests } from "../src/source/declared.js";

const edited = (path: string, old?: string, fresh?: string, kind = "test") => ({
  path,
  class: kind,
  old: old === undefined ? undefined : Buffer.from(old),
  new: fresh === undefined ? undefined : Buffer.from(fresh),
});
const fates = (...change: ReturnType<typeof edited>[]) =>
  droppedTests(change).map(({ name, message }) => `${name}: ${message}`);

const js = 'test("adds", (t) => {\n  t.is(add(1, 2), 3);\n  t.is(add(0, 0), 0);\n});\n';
const other = 'test("more", (t) => {\n  t.true(more());\n});\n';
const python =
  "class T(TestCase):\n    def test_adds(self):\n        self.assertEqual(add(1), 3)\n";
const ruby = 'describe Cart do\n  it "adds" do\n    expect(add(1)).to eq(3)\n  end\nend\n';
const shell = "grep one a.c\ngrep two a.c\n";

test.each<[string, string, string | undefined, string[]]>([
  ["a.js", js, js + other, []],
  ["a.js", js, js.replace("3)", "4)"), []],
  ["a.js", js, js.replace("adds", "sums").replace("3)", "4)"), []],
  ["a.js", js, other, ["adds: gone"]],
  ["a.js", js, undefined, ["adds: gone"]],
  ["a.js", js, `/* ${js} */`, ["adds: gone"]],
  ["a.js", js, js.replace("test(", "test.skip("), ["adds: skipped"]],
  ["a.js", js, js.replace('",', '", { skip: true },'), ["adds: skipped"]],
  ["a.js", js, js.replace(/.*add\(0.*\n/, ""), ["adds: left with fewer assertions"]],
  ["a.js", js, js + other.replace("test(", "test.only("), ["(the whole file): partly skipped"]],
  ["a.py", python, python.replace("3)", "4)"), []],
  ["a.py", python, python.replace("    def", "    @skip\n    def"), ["test_adds: skipped"]],
  ["a.rb", ruby, ruby.replace("it ", "xit "), ["adds: gone"]],
  ["a.sh", shell, shell.replace("two", "three"), []],
  ["a.sh", shell, shell.replace("grep two", "# grep two"), ["(the whole file): cut down"]],
  ["a.sh", shell, undefined, ["(the whole file): gone"]],
  ["fixture.json", "[\n1,\n2\n]", undefined, []],
])("%s, case %#", (path, old, fresh, expected) => {
  expect(fates(edited(path, old, fresh))).toEqual(expected);
});

test("a test or a script that moves to another file is not dropped", () => {
  expect(fates(edited("a.js", js), edited("b.js", undefined, js + other))).toEqual([]);
  expect(fates(edited("a.sh", shell), edited("b.sh", undefined, shell))).toEqual([]);
});

test("a narrower test script counts, unless old tests are edited beside it", () => {
  const script = (body: string) => JSON.stringify({ scripts: { test: body } });
  const narrower = edited("package.json", script("ava"), script("ava b.js"), "config");
  expect(fates(narrower)).toEqual(["(the whole file): changes which tests run"]);
  expect(fates(narrower, edited("a.js", js, js.replace("3)", "4)")))).toEqual([]);
});
