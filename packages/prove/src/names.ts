import { type TestResult, WHOLE_FILE } from "@peaks/checks";
import { titlePattern } from "./source/test-body.js";

/** A name's parts, whichever runner's or person's separators it has. */
const partsOf = (name: string): string[] =>
  name
    .normalize()
    .split(/\s+[>›»]\s+|::/)
    .map((part) => part.trim().replace(/\s+/g, " ").replace(/\(\)$/, ""));

/** A part names a test with parameters by its stem, as `test_total` does `test_total[0]`, or by its title with the gaps. */
function isPart(typed: string, part: string): boolean {
  if (typed === part || part.startsWith(`${typed}[`) || part.startsWith(`${typed}/`)) return true;
  return (
    part.replaceAll("_", " ") === typed.replaceAll("_", " ") ||
    (/[%$]/.test(typed) && titlePattern(typed).test(part))
  );
}

const isFile = (typed: string, file: string): boolean =>
  `/${file}`.endsWith(`/${typed.replace(/^\.\//, "")}`);

/**
 * The tests that a name in a document stands for. It can be a test's title, with any of the groups
 * and the file before it, or else a group or a file. Titles are tried before groups.
 */
export function testsNamed(typed: string, tests: readonly TestResult[]): TestResult[] {
  const [first = "", ...rest] = partsOf(typed);
  const inFile = /\.\w+$/.test(first) ? tests.filter(({ file }) => isFile(first, file)) : [];
  const [pool, wanted] = inFile.length > 0 ? [inFile, rest] : [tests, [first, ...rest]];
  if (wanted.length === 0) return [...pool];
  const standsAt = (parts: string[], start: number): boolean =>
    wanted.every((part, at) => isPart(part, parts[start + at] ?? "\0"));
  const named = pool
    .filter(({ name }) => name !== WHOLE_FILE)
    .map((test) => ({ test, parts: partsOf(test.name) }));
  const ways = [
    (parts: string[]) => standsAt(parts, parts.length - wanted.length),
    (parts: string[]) =>
      parts.join(" ") === wanted.join(" ") || parts.join(".") === wanted.join(" "),
    (parts: string[]) => parts.some((_, start) => standsAt(parts, start)),
  ];
  for (const fits of ways) {
    const found = named.filter(({ parts }) => fits(parts));
    if (found.length > 0) return found.map(({ test }) => test);
  }
  return [];
}
