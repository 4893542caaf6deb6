import { withoutAdded } from "./added.js";
import { bareCode, endOfBrackets } from "./test-body.js";

/** The start of an assertion in any of the languages, up to its first argument. */
const assertion =
  /\b(\w*[aA]ssert\w*(\.\w+)*!?|expect\w*(\.soft|\.poll)?|should|(strict|deep|not)\w*Equal|equal|ok|throws|rejects|require\.[A-Z]\w+|raises|warns|verify\w*|fail|b\.(Error|Fatal|Fail)\w*|s*t+\d?\.(assert\.\w+|is|not|true|false|same|strict\w+|has\w*|type|match\w*|resolve\w+|emits|like|snapshot|\w*[eE]quals|not[A-Z]\w*|doesNot\w+|(ifE|e)rr\w*|truthy|falsy|regex|throwsAsync|(Error|Fatal|Fail)\w*))\s*[(<]|\bassert |\.should\b|\bthrow |\braise |panic/g;

/** Whether some arguments are nothing but constants, as in `assert.equal(1, 1)`. */
const isConstant = (text: string): boolean =>
  !/[a-z_$]/i.test(text.replace(/\b(true|false|null|undefined|None|True|False|not)\b/g, ""));

/** The assertions in some bare code that can fail. */
export function assertionsIn(code: string): RegExpMatchArray[] {
  return [...code.matchAll(assertion)].filter(({ 0: start, index }) => {
    const from = index + start.length;
    if (start === "assert ") return !isConstant(code.slice(from).split("\n")[0] ?? "");
    // These report a failure that the code around them has found.
    if (!start.endsWith("(") || /Error|Fatal|[fF]ail/.test(start)) return true;
    const end = endOfBrackets(code, from - 1, "()");
    const isChained = /^\s*\./.test(code.slice(end, end + 80));
    // `.expect(200)` checks what stands before it, and a bare `expect(x)` checks nothing.
    if (/^expect\s*\($/.test(start))
      return code[index - 1] === "." || (isChained && !isConstant(code.slice(from, end)));
    return !isConstant(code.slice(from, end));
  });
}

const hasAssertion = (code: string): boolean => assertionsIn(code).length > 0;

const definitionOf = (name: string): RegExp =>
  new RegExp(
    `\\b(function|def|func( \\([^)]*\\))?|fn|void|const|let|var|macro_rules!) +${name.replaceAll("$", "\\$")}\\b(?! *= *require)`,
  );

/** A helper's code, up to the next line that is not indented. */
function helperIn(code: string, name: string): string | undefined {
  const at = code.search(definitionOf(name));
  return at < 0 ? undefined : code.slice(at).split(/\n(?=[^\s}\])])/, 1)[0];
}

/** Renames a `t` that is the file's own variable, as in `t = new Trie()`, unless this code is given it by the runner. */
function withoutOwnVariables(code: string, whole: string): string {
  const assigned = whole.matchAll(
    /(?<![\w$.])(s*t+\d?) *=(?![=>]| *(require|await import|tap)\b)/g,
  );
  const own = new Set([...assigned].map(([, name]) => name));
  const isGiven = (name: string): boolean =>
    new RegExp(`[(,] *(async *)?${name} *=>|\\( *${name}\\b[^().]*\\) *(=>|\\{)`).test(code);
  return code.replace(/(?<![\w$.])s*t+\d?(?=\.)/g, (name) =>
    own.has(name) && !isGiven(name) ? "own" : name,
  );
}

/** What else is known when a test is read. */
export interface Surroundings {
  /** Gives the text of the test files that may define some functions. */
  elsewhere?(names: string[]): string[];
  /** The functions that the change adds to the program. */
  added?: ReadonlySet<string>;
}

/**
 * Whether a test checks anything: by itself, through a helper in its file or among the test files
 * that `elsewhere` finds for some names, or through one with a name such as `checkTotal`. A test
 * that is marked as expected to fail does not.
 */
export function assertsSomething(
  file: string,
  body: string,
  whole: string,
  { elsewhere = () => [], added = new Set() }: Surroundings = {},
): boolean {
  const rename = withoutAdded(added, whole);
  const plain = (text: string): string =>
    bareCode(file, text.replace(/require\(["'](node:)?assert[/\w]*["']\)/g, "assert"));
  const bare = (text: string): string => rename(plain(text));
  const [code, rest] = [rename(withoutOwnVariables(plain(body), plain(whole))), bare(whole)];
  if (/^(\w+\.)*(fails|failing)\b/.test(code)) return false;
  // Go checks what an example prints.
  if (hasAssertion(code) || /\/\/ (Unordered o|O)utput:/.test(body)) return true;
  const wordsLike = (pattern: RegExp): string[] => [
    ...new Set(code.slice(code.indexOf("(") + 1).match(pattern)),
  ];
  const called = wordsLike(/[\w$]+(?=!?\()/g);
  // As in `test("trims", codeIs, " a ")`, a test may be given a function that is defined elsewhere.
  const isHandedOver = /\.[cm]?[jt]sx?$/.test(file) && !/=>|\bfunction\b/.test(code);
  const calls = isHandedOver ? wordsLike(/[a-z_$][\w$]*/gi) : called;
  const asserts = (helper = ""): boolean => !helper.includes(code) && hasAssertion(helper);
  if (calls.some((name) => asserts(helperIn(rest, name)))) return true;
  const foreign = calls.filter((name) => !helperIn(rest, name));
  const soundsLikeCheck = /^(check|must|validate|compare|test.|(get|find)(All)?By[A-Z])/;
  if (foreign.some((name) => called.includes(name) && soundsLikeCheck.test(name))) return true;
  return elsewhere(foreign)
    .map(bare)
    .some((other) => foreign.some((name) => asserts(helperIn(other, name))));
}

/** A test's code and its constants, apart, without its title and its layout. */
function shapeOf(file: string, body: string): { code: string; constants: string[] } {
  const constant =
    /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`[^`]*`|\b\d[\d._]*\b|\b(true|false|True|False)\b/g;
  const untitled = /\.(py|go|rs|java|kt)$/.test(file)
    ? body.replace(/\b(def|func|fn|fun|void) +\w+/, "$1")
    : body.replace(constant, (found, _, at) => (at === body.search(constant) ? "" : found));
  return {
    code: untitled.replace(constant, "0").replace(/[\s;,]/g, ""),
    constants: untitled.match(constant) ?? [],
  };
}

/** Whether two tests are one under two titles, with at most so many constants changed. */
export function isSameTest(file: string, one: string, other: string, changes = 0): boolean {
  const [a, b] = [shapeOf(file, one), shapeOf(file, other)];
  const unquoted = (text = ""): string => text.replace(/^["'`]|["'`]$/g, "");
  return (
    a.code === b.code &&
    a.constants.filter((text, at) => unquoted(text) !== unquoted(b.constants[at])).length <= changes
  );
}
