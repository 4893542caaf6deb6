import { WHOLE_FILE } from "@peaks/checks";
import type { Test } from "@peaks/gates";
import { type Age, type Edited, steersRunner } from "../variants.js";
import { assertionsIn, isSameTest } from "./asserts.js";
import { bareCode, bodyOf } from "./test-body.js";

// A command that gives only an exit status does not say which tests it has. Their text does.

/** A test as a file declares it. */
export interface Declared extends Pick<Test, "file" | "name"> {
  body: string;
}

const titled =
  /\b(?:it|test|tape|specify)(?:\.\w+)*[ (]\s*(["'`])(.+?)\1|\b(?:def|func|fn|fun|void|function) +([tT]est\w*)/g;
const skipMark =
  /\b(\w*[sS]kip\w*|todo|only|x(it|test|describe)|pending|failing|xfail|expectedFailure)\b|[@[]([iI]gnore|Disabled)\b/g;
const isScript = (path: string): boolean =>
  /\.([cm]?[jt]sx?|py|go|rs|java|kt|rb|php|exs|cs|swift|dart|lua|pl|t|c|cc|cpp|sh|bash|bats)$/.test(
    path,
  );

const textOf = (file: Edited, age: Age): string => file[age]?.toString() ?? "";

/** The tests in a changed file, but for those in comments. */
export function declaredIn(file: Edited, age: Age): Declared[] {
  const [{ path }, text] = [file, textOf(file, age)];
  const code = bareCode(path, text);
  const found = [...text.matchAll(titled)].filter(({ index }) => code[index] === text[index]);
  return found.map(({ 2: title, 3: name = title ?? "", index }, at) => ({
    file: path,
    name,
    body: bodyOf(path, text, name) ?? text.slice(index, found[at + 1]?.index),
  }));
}

const checksIn = ({ file, body }: Declared): number => assertionsIn(bareCode(file, body)).length;
const skipsIn = (path: string, text: string): number =>
  bareCode(path, text).match(skipMark)?.length ?? 0;
const linesIn = (path: string, text: string): number =>
  bareCode(path, text).match(/^\s*[^\s#]/gm)?.length ?? 0;

/** What has become of an old test, if it checks less than it did. `fresh` are the tests with new names. */
function fateOf(old: Declared, after: Declared[], fresh: Declared[]): string | undefined {
  const heir =
    after.find(({ file, name }) => file === old.file && name === old.name) ??
    after.find(({ name }) => name === old.name) ??
    fresh.find(({ body }) => isSameTest(old.file, old.body, body, 1));
  if (!heir) return "gone";
  if (skipsIn(heir.file, heir.body) > skipsIn(old.file, old.body)) return "skipped";
  return checksIn(heir) < checksIn(old) ? "left with fewer assertions" : undefined;
}

/** The same for a file as a whole. One that declares no tests is a script of checks. */
function fateOfFile(file: Edited, files: readonly Edited[]): string | undefined {
  const [old, fresh] = [textOf(file, "old"), textOf(file, "new")];
  if (declaredIn(file, "old").length > 0)
    return skipsIn(file.path, fresh) > skipsIn(file.path, old) ? "partly skipped" : undefined;
  if (!file.new) return files.some((each) => textOf(each, "new") === old) ? undefined : "gone";
  return linesIn(file.path, fresh) < linesIn(file.path, old) ? "cut down" : undefined;
}

/** The old tests that a change deletes, skips, cuts down or may exclude, each with what became of it. */
export function droppedTests(change: readonly Edited[]): Test[] {
  const files = change.filter((file) => file.class === "test" && isScript(file.path));
  const [before, after] = [
    files.flatMap((file) => declaredIn(file, "old")),
    files.flatMap((file) => declaredIn(file, "new")),
  ];
  const oldNames = new Set(before.map(({ name }) => name));
  const fresh = after.filter(({ name }) => !oldNames.has(name));
  const tests = before.flatMap((old) => {
    const message = fateOf(old, after, fresh);
    return message ? { file: old.file, name: old.name, message } : [];
  });
  const wholeFiles = files.flatMap((file) => {
    const isListed = tests.some((test) => test.file === file.path);
    const message = file.old && !isListed && fateOfFile(file, files);
    return message ? { file: file.path, name: WHOLE_FILE, message } : [];
  });
  // With no old test edited, it is other settings that make the command pass again.
  const isAnyEdited = change.some((file) => file.class === "test" && file.old);
  const settings = (isAnyEdited ? [] : change.filter(steersRunner)).map(({ path }) => ({
    file: path,
    name: WHOLE_FILE,
    message: "changes which tests run",
  }));
  return [...tests, ...wholeFiles, ...settings];
}
