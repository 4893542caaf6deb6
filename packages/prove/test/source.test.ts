import fc from "fast-check";
import { expect, test } from "vitest";
import { testsNamed } from "../src/names.js";
import { functionsIn } from "../src/source/added.js";
import { assertsSomething } from "../src/source/asserts.js";
import { dropsTopAssertion } from "../src/source/outside.js";
import { splitRust } from "../src/source/rust.js";
import { bareCode, bodyOf } from "../src/source/test-body.js";

/** Each language's test, with a string of any text in it. */
const languages: Record<string, (name: string, text: string) => string> = {
  "a.js": (name, text) => `it("${name}", () => {\n  f(${text}); // )}\n})`,
  "a.py": (name, text) => `@mark(1,\n  2)\ndef ${name}():\n    f(${text}) # )\n\n    g()`,
  "a.go": (name, text) => `func ${name}(t *testing.T) {\n\tf(${text}) // }\n}`,
  "a.rs": (name, text) => `#[test]\nfn ${name}() {\n    f(${text}, '}'); // }\n}`,
  "A.java": (name, text) => `@Test\nvoid ${name}() {\n  f(${text}); /* } */\n}`,
};
const noise = fc.string({ unit: fc.constantFrom(..."(){}[]\"'`\\/*# a\n") });
const literals = fc.array(
  noise.map((text) => JSON.stringify(text)),
  { minLength: 1, maxLength: 4 },
);

test.each(Object.entries(languages))(
  "a test's text is found in %s, whatever its strings hold",
  (file, write) => {
    fc.assert(
      fc.property(literals, (texts) => {
        const tests = texts.map((text, at) => write(`test${at}`, text));
        expect(tests.map((_, at) => bodyOf(file, tests.join("\n\n"), `test${at}`))).toEqual(tests);
      }),
    );
  },
);

test("blanking comments and strings moves nothing", () => {
  fc.assert(
    fc.property(fc.constantFrom(...Object.keys(languages)), noise, (file, text) => {
      expect(bareCode(file, text)).toHaveLength(text.length);
    }),
  );
});

test("a Rust file comes apart into its program and its tests", () => {
  fc.assert(
    fc.property(literals, ([text]) => {
      const [program, tests] = [
        `fn f() { g(${text}) }\n`,
        `#[cfg(test)]\nmod t { fn h() { g(${text}) } }`,
      ];
      expect(splitRust(`${program}${tests}${program}`)).toEqual({
        program: program + program,
        tests: `${tests}\n`,
      });
    }),
  );
});

test.each([
  [true, "expect(total()).toBe(3)"],
  [true, "await request(app).get('/').expect(200)"],
  [true, "t.is(total(), 3)"],
  [true, "same(total(), 3)"],
  [true, "require('node:assert')(total())"],
  [true, "screen.getByText('3')"],
  [false, "log(total())"],
  [false, "expect(total())"],
  [false, "expect(true).toBe(true)"],
  [false, "total('assert(x)')"],
])("asserts is %s of %s", (expected, statement) => {
  const body = `it("a", () => { ${statement} })`;
  const helpers = "function same(a, b) {\n  assert.equal(a, b);\n}\nfunction log() {}\n";
  expect(assertsSomething("a.js", body, helpers + body)).toBe(expected);
});

test.each([
  ["adds", [0, 2]],
  ["cart > adds", [0]],
  ["cart adds", [0]],
  ["b.js > adds", [2]],
  ["cart", [0, 1]],
  ["rounds %i", [1]],
  ["test_c.py::test_rate", [3]],
  ["add", []],
])("`%s` names the tests %j", (typed, expected) => {
  const tests = [
    "t/a.js cart > adds",
    "t/a.js cart > rounds 5",
    "t/b.js adds",
    "test_c.py test_rate[1]",
  ].map((line) => {
    const [file = "", ...name] = line.split(" ");
    return { file, name: name.join(" "), status: "passed" as const };
  });
  expect(testsNamed(typed, tests).map((each) => tests.indexOf(each))).toEqual(expected);
});

test.each([
  ["validateName(1)", false],
  ["names.verifyName(1, x)", false],
  ["equal(a, b)", false],
  ['require("./a").validateName(1)', false],
  ["t.equal(equal(a, b), true)", true],
  ["expect(validateName(1)).to.equal(2)", true],
  ["checkTotal(validateName(1))", true],
])("with functions of such names under test, %s asserts: %s", (statement, expected) => {
  const body = `it("a", () => { ${statement} })`;
  const program =
    "export function validateName() {}\nexports.verifyName = async (a) => {};\nclass A { equal(a, b) {} }";
  const added = new Set(functionsIn("a.js", program));
  expect(assertsSomething("a.js", body, body, { added })).toBe(expected);
});

test.each([
  ['test("a", codeIs, " a ", "A")', true],
  ['test("a", { timeout: 5 }, codeIs)', true],
  ['test("a", log, 1)', false],
  ['test("a", log, testInput)', false],
  ['test("a", () => { log(codeIs) })', false],
])("%s asserts through the function that it is given: %s", (body, expected) => {
  const helpers = "function codeIs(t, a, b) {\n  t.is(code(a), b);\n}\nfunction log() {}\n";
  expect(assertsSomething("a.js", body, helpers + body)).toBe(expected);
});

test.each([
  ["a.js", "export const validate = (s, o = defaults()) => s;", "", "validate(x)", false],
  ["a.js", "exports.validate = memo((s) => s);", "", "lib.validate(x)", false],
  ["a.js", "class Parser { expect(token) {} }", "", "expect(x).toEqual(1)", true],
  ["a.js", "function assert(c) {}", 'const assert = require("assert")', "assert(x)", true],
  ["a.js", "function ok(c) {}", 'import { ok } from "node:assert"', "ok(x)", true],
  ["a.js", "export function assert(c) {}", 'import { assert } from "../a.js"', "assert(x)", false],
  ["a.js", "", "", "t.strictSame(x, 1)", true],
  ["a.py", "def raises(self): pass", "import pytest", "with pytest.raises(E): f()", true],
  ["a.py", "def raises(e): pass", "from pytest import raises", "with raises(E): f()", true],
  ["a.js", "", "const b = new Bag()", "b.has(x)", false],
  ["a.js", "", "const t = new Trie()", "t.has(x)", false],
  ["a.js", "", 'const t = require("tap")', "t.has(x, y)", true],
  ["a.js", "", "const t = Date.now()", "run((t) => t.is(x, 1))", true],
  ["a.py", "def verify(e): pass", "from blockchain import verify", "verify(x)", false],
  ["a.py", "def verify(e): pass", "from cart import verify", "verify(x)", false],
])("in %s, with %j added and %j, %s asserts: %s", (file, program, head, statement, expected) => {
  const body = file === "a.py" ? `def test_a():\n  ${statement}` : `it("a", () => ${statement})`;
  const added = new Set(functionsIn(file, program));
  expect(assertsSomething(file, body, `${head}\n${body}`, { added })).toBe(expected);
});

test.each([
  ['t.equal(c.f(), 10, "is 10");', 't.equal(c.f(), 20, "is 20");', false],
  ["t.equal(c.f(1), 2);", "t.equal(c.g(1), 2);", false],
  ["t.equal(c.limit, 10);", "t.ok(c.g(0));\nt.equal(c.limit, 20);", false],
  ["t.equal(c.f(1), 2);", "t.equal(c.g(), 9);", true],
  ["t.equal(c.f(1), 2);\nt.equal(c.f(2), 4);", "t.equal(c.f(1), 3);", true],
  ['t.test("a", (t) => t.equal(c.f(1), 2));', "", false],
])("at the top of a file, from %j to %j drops an assertion: %s", (before, after, expected) => {
  expect(dropsTopAssertion("a.js", before, after)).toBe(expected);
});
