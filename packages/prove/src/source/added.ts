import { memoize } from "@peaks/text";
import { bareCode } from "./test-body.js";

// A call of a new `validateName` is what is under test. It checks nothing, however its name sounds.

const functionHeads = [
  /\b(?:function\*?|def|func(?: \([^()]*\))?|fn|fun) +([\w$]+)/g,
  // Whatever a module binds at its top may be a function.
  /^(?:(?:export +)?(?:const|let|var) +|(?:module\.)?exports\.)?([\w$]+) *[=:]/gm,
  /(?<![\w$])([\w$]+) *[=:] *(?:async *)?(?:function\b|(?:\([^()]*\)[^=;\n]{0,200}|[\w$]+ *)=>)/g,
  // A method.
  /(?<![\w$.])([\w$]+) *\((?:[^()]|\([^()]*\)){0,300}\)[^(){};\n]{0,200}\{/g,
];

/** The names of the functions that a file defines. */
export function functionsIn(file: string, text = ""): string[] {
  const code = bareCode(file, text);
  return functionHeads.flatMap((head) => [...code.matchAll(head)].map(([, name = ""]) => name));
}

/** A word that could be taken for an assertion, unless it is a test framework's, as in `t.equal`. */
const checkingWord =
  /(?<!\b(?:s*t+\d?|self|[aA]ssert\w*|require|pytest|chai)\.|[\w$])(?:\w*(?:[aA]ssert|Equal)|check|must|validate|compare|test\w|expect|should|equal|ok|throws|rejects|verify|fail|raises|warns|(?:get|find)(?:All)?By)[\w$]*/g;

const frameworks =
  /^((node:|power-|uvu\/|@std\/)?assert|chai|expect|@jest|vitest|(bun:|@playwright\/)test|pytest|unittest|hamcrest|assertpy|\w+\.testing)($|[./])/;

/** Whether a test file has a name from its test framework: by an import, or as a global. */
function isFrameworks(name: string, text: string): boolean {
  const word = `\\b${name.replaceAll("$", "\\$")}\\b`;
  const origin =
    new RegExp(`${word}[^()]{0,500}?(?:from|require\\()\\s*["']([^"']+)`).exec(text) ??
    new RegExp(`from ([\\w.]+) import .*${word}`).exec(text);
  const source = origin?.[1];
  if (!source) return /^(expect|assert|should|fail)$/.test(name);
  return frameworks.test(source);
}

/** Gives a function that renames, in bare code of the test file with this `text`, the `added` functions that sound like assertions. */
export function withoutAdded(added: ReadonlySet<string>, text: string): (code: string) => string {
  const names = [...added];
  const isOwn = memoize((name: string) => !isFrameworks(name, text));
  return (code) =>
    code.replace(checkingWord, (word, at) =>
      added.has(word) && (code[at - 1] === "." || isOwn(word))
        ? `added${names.indexOf(word)}`
        : word,
    );
}
