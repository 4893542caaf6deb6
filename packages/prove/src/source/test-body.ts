import { escapeRegExp } from "@peaks/checks";
import { redact } from "@peaks/text";

// peaks parses no language. It finds a test's text by its name, and the end by brackets or indentation.

const declaration =
  /\b(it|test|tape|describe|specify|suite)(\.\w+)*\s*[(`]|["']node:test["']|^\s*(async )?def test|^func (Test|Example|Fuzz)|#\[(\w+::)?(rs)?test\b|@\w*Test\b/m;

/** Whether a file declares tests, as a helper or a fixture does not. */
export function declaresTests(text: string): boolean {
  return declaration.test(text);
}

/** Whether a file holds assertions for the type checker. */
export function isTypeTest(path: string, text: string): boolean {
  const assertion =
    /expectType|assertType|expect(Not)?Assignable|expectError|@ts-expect-error|Expect</;
  return (
    /\.(test-d|tst)\.[cm]?tsx?$/.test(path) || (/\.[cm]?tsx?$/.test(path) && assertion.test(text))
  );
}

const strings = /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`(?:\\.|[^`\\])*`/;
const rustStrings = /r(#+)"[\s\S]*?"\1|"(?:\\[\s\S]|[^"\\])*"|'(?:\\.[^']*|[^'\\])'/;
const slashComments = /\/\/.*|\/\*[\s\S]*?\*\//;
const patterns = /(?<=[(,=:] ?)\/(?![/*])(?:\\.|\[[^\]\n]*\]|[^/\\\n])+\//;
const anyOf = (...parts: RegExp[]): RegExp =>
  new RegExp(parts.map(({ source }) => source).join("|"), "g");

/** Code with its comments blanked and its strings emptied, and every other character where it was. */
export function bareCode(file: string, text: string): string {
  const noise = file.endsWith(".py")
    ? anyOf(/"""[\s\S]*?"""|'''[\s\S]*?'''|#.*/, strings)
    : file.endsWith(".rs")
      ? anyOf(rustStrings, slashComments)
      : anyOf(slashComments, strings, patterns);
  return text.replace(noise, (found) => {
    const blank = found.replace(/[^\n]/g, " ");
    return /^(#|\/[/*])/.test(found) ? blank : `"${blank.slice(2)}"`;
  });
}

/** The position after the bracket that closes the first one from `start` on. */
export function endOfBrackets(code: string, start: number, pair: "()" | "{}"): number {
  let depth = 0;
  for (let at = start; at < code.length; at++) {
    if (code[at] === pair[0]) depth++;
    else if (code[at] === pair[1] && --depth === 0) return at + 1;
  }
  return code.length;
}

/** A pattern for the names that a title gives, where it has gaps such as `%s`, `$name` or `${name}`. */
export function titlePattern(title: string): RegExp {
  const parts = title.split(/%[sdifjop#]|\$\{[^}]*\}|\$[\w.]+/);
  return new RegExp(`^${parts.map(escapeRegExp).join(".*")}$`, "s");
}

export type Span = [start: number, end: number];

/** The call that holds a JavaScript test's title, from the start of `test.each([…])` if it has that. */
function findCall(text: string, code: string, path: readonly string[]): Span | undefined {
  const titles = [...code.matchAll(/\(\s*("[^"]*")\s*[,+]/g)].map((match) => {
    const [quoted = ""] = match.slice(1);
    const start = code.indexOf(quoted, match.index);
    const title = text.slice(start + 1, start + quoted.length - 1).replace(/\\(.)/g, "$1");
    return { at: match.index, title: match[0].endsWith("+") ? `${title}%s` : title };
  });
  let span: Span | undefined;
  for (const [depth, name] of path.entries()) {
    const inside = titles.filter(({ at }) => !span || (at > span[0] && at < span[1]));
    const isCall = ({ at }: { at: number }): boolean =>
      /(\b(it|test|tape|describe|specify|suite|context)(\.\w+)*|[)"])\s*$/.test(
        code.slice(Math.max(0, at - 40), at),
      );
    const calls = inside.filter(isCall);
    const found =
      calls.find(({ title }) => title === name) ??
      calls.find(({ title }) => /[%$]/.test(title) && titlePattern(title).test(name));
    if (found) span = [found.at, endOfBrackets(code, found.at, "()")];
    else if (depth === path.length - 1) return undefined;
  }
  if (!span) return undefined;
  const heads = [
    ...code
      .slice(0, span[0])
      .matchAll(/(\b\w+\.)?\b(it|test|tape|specify)(\.\w+)*\b|require\(" *"\)/g),
  ];
  return [heads.at(-1)?.index ?? span[0], span[1]];
}

/** Where the decorators or attributes above a line begin. One may span several lines in its brackets. */
function withDecorators(code: string, at: number): number {
  let [start, depth] = [at, 0];
  for (let end = at; end > 0 && code[end - 1] === "\n"; ) {
    const from = code.lastIndexOf("\n", end - 2) + 1;
    const line = code.slice(from, end);
    depth += line.split(/[)\]]/).length - line.split(/[([]/).length;
    if (depth === 0 && !/^\s*(@|#\[)/.test(line)) break;
    if (depth === 0) start = from;
    end = from;
  }
  return start;
}

/** A function in Python, Go, Rust or on the JVM, with the decorators or attributes above it. */
function findFunction(file: string, code: string, path: readonly string[]): Span | undefined {
  const [leaf = ""] = (path.at(-1) ?? "").split(/[[(/]/);
  const name = escapeRegExp(leaf.split("::").at(-1) ?? "");
  const group =
    path.length > 1
      ? Math.max(0, code.search(new RegExp(`\\bclass ${escapeRegExp(path.at(-2) ?? "")}\\b`)))
      : 0;
  const head = new RegExp(
    `^([ \\t]*)(?:[^\\n{}]*?)\\b(?:def|func|fn|fun|void) +${name}\\s*[(<]`,
    "m",
  ).exec(code.slice(group));
  const inline = new RegExp(`(#\\[\\w+\\]\\s*|@\\w+\\s+)*(public )?(fn|void) ${name}\\(`).exec(
    code,
  );
  const at = head ? group + head.index : inline?.index;
  if (at === undefined) return undefined;
  const start = withDecorators(code, at);
  if (!file.endsWith(".py")) return [start, endOfBrackets(code, at, "{}")];
  const body = endOfBrackets(code, at, "()");
  const next = new RegExp(`\\n[ \\t]{0,${head?.[1]?.length ?? 0}}[^\\s"]`).exec(code.slice(body));
  return [start, next ? body + next.index : code.length];
}

/** Where a test stands in its file's text, if that can be told. */
export function locateTest(file: string, text: string, name: string): Span | undefined {
  const [code, path] = [bareCode(file, text), name.split(" > ")];
  return /\.(py|go|rs|java|kt|groovy|scala)$/.test(file)
    ? findFunction(file, code, path)
    : findCall(text, code, path);
}

export function bodyOf(file: string, text: string | undefined, name: string): string | undefined {
  const span = text && locateTest(file, text, name);
  return span ? text.slice(...span).trim() : undefined;
}

/** The lines of a text that another lacks. */
export function linesBeyond(text: string | Buffer = "", other: string | Buffer = ""): string[] {
  const linesOf = (whole: string | Buffer): string[] => whole.toString().split(/\r?\n/);
  const known = new Set(linesOf(other));
  return linesOf(text).filter((line) => !known.has(line));
}

/** As much of a test's text as a report keeps. It is redacted first, as half a secret would not be recognised. */
export const excerpt = (text?: string): string | undefined => text && redact(text).slice(0, 1500);
