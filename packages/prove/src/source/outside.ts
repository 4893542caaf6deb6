import { assertionsIn } from "./asserts.js";
import { bareCode, endOfBrackets, type Span } from "./test-body.js";

// What a JavaScript file checks outside its tests: in the hooks that follow them, and at its top.

const spansOf = (code: string, calls: Iterable<RegExpMatchArray>): Span[] =>
  [...calls].map(({ index = 0 }) => [index, endOfBrackets(code, index, "()")]);

/** The text of each hook that runs after the tests. */
export function afterHooksIn(file: string, text = ""): string[] {
  const code = bareCode(file, text);
  const hooks = spansOf(code, code.matchAll(/\b(after(Each|All)?|teardown)\(/g));
  return hooks.map((span) => text.slice(...span));
}

function topAssertionsIn(file: string, text = ""): string[] {
  const code = bareCode(file, text);
  const tests = spansOf(code, code.matchAll(/\btest\(/g));
  return spansOf(code, assertionsIn(code))
    .filter(([at]) => !tests.some(([start, end]) => at > start && at < end))
    .map((span) => text.slice(...span));
}

/** Whether one assertion can be another in a new form: it is about the same thing, or has the same values. */
function isFormOf(file: string, one: string, other: string): boolean {
  const subjectsOf = (text: string): string[] => {
    const inner = bareCode(file, text).replace(/^[^(]*/, "");
    return inner.match(/[\w$]+(?=\()/g) ?? inner.match(/[a-z_$][\w$]*(?![\w$.])/gi) ?? [];
  };
  const valuesOf = (text: string) => text.match(/(["'`]).*?\1|\b\d+\b/g)?.join();
  const hasSameValues = valuesOf(one) !== undefined && valuesOf(one) === valuesOf(other);
  return hasSameValues || subjectsOf(one).some((name) => subjectsOf(other).includes(name));
}

/** Whether an assertion at the top of a file is gone, with no new one in its place. */
export function dropsTopAssertion(file: string, before?: string, after?: string): boolean {
  const [old, fresh] = [topAssertionsIn(file, before), topAssertionsIn(file, after)];
  const [gone, added] = [
    old.filter((each) => !fresh.includes(each)),
    fresh.filter((each) => !old.includes(each)),
  ];
  return (
    gone.length > added.length ||
    gone.some((one) => !added.some((other) => isFormOf(file, one, other)))
  );
}
