import { posix } from "node:path";
import { isIn } from "@peaks/checks";
import { declaresTests, isTypeTest } from "./source/test-body.js";
import { changesTests, type Edited, steersRunner } from "./variants.js";

/** The test files that a change touches, as they are with it and as they were without it. */
export interface Touched {
  new: string[];
  old: string[];
  /** The old suite has to run whole, as it may have had files that this one lacks. */
  isAll: boolean;
}

export interface Suite {
  /** The files in which the check's run on the change found tests. */
  files: readonly string[];
  /** The files among the tests that mention a word. */
  mentioning(word: string): string[];
}

/** The test files that use a helper, fixture or snapshot, at any depth. None means that they are unknown. */
function usersOf(path: string, suite: Suite): string[] {
  const [folder, name] = [posix.dirname(path), posix.basename(path)];
  if (/\.snap(shot)?$/.test(name))
    return suite.files.filter((file) => name.startsWith(`${posix.basename(file)}.`));
  if (/^(conftest|__init__)\.py$/.test(name))
    return suite.files.filter((file) => isIn(folder, file));
  if (name.endsWith(".go")) return suite.files.filter((file) => posix.dirname(file) === folder);
  if (/setup|bootstrap|global/i.test(name)) return [];
  const reached = new Set([path]);
  for (const each of reached) {
    const { name: stem, dir } = posix.parse(each);
    if (suite.files.includes(each)) continue;
    if (/conftest|setup|bootstrap|global/i.test(stem)) return [];
    const users = suite.mentioning(/^(index|mod)$/.test(stem) ? posix.basename(dir) : stem);
    for (const user of users) reached.add(user);
  }
  return suite.files.filter((file) => reached.has(file));
}

/** Which of a suite's files have to be run without the change, and in their old form with it. */
export function touchedTests(change: readonly Edited[], suite: Suite): Touched {
  const [fresh, old] = [new Set<string>(), new Set<string>()];
  let [isAll, isAllOld] = [false, false];
  const gone = change.filter((file) => !file.new).map(({ path }) => path);
  const added = change.filter((file) => !file.old).map(({ path }) => path);
  for (const file of change.filter(changesTests)) {
    const { path } = file;
    const isOwnTest = !steersRunner(file) && !/fixtures?\/|testdata\/|\.snap/.test(path);
    const hadTests = isOwnTest && declaresTests(file.old?.toString() ?? "");
    if (suite.files.includes(path)) fresh.add(path);
    if (hadTests || (file.old && suite.files.includes(path))) old.add(path);
    if (hadTests || suite.files.includes(path)) continue;

    const users = steersRunner(file) ? [] : usersOf(path, suite);
    // Even a new `conftest.py` or config can silence old tests. A new fixture cannot.
    const isOld = !!file.old || steersRunner(file) || path.endsWith("conftest.py");
    // Type tests and another runner's tests are no helpers.
    const text = String(file.new ?? file.old);
    const isApart =
      isOwnTest &&
      (/\.(test-d|tst)\.|\/types?\//.test(path) ? isTypeTest(path, text) : declaresTests(text));
    isAll ||= users.length === 0 && !isApart;
    isAllOld ||= users.length === 0 && !isApart && isOld;
    for (const user of users) fresh.add(user);
    for (const user of isOld ? users : []) old.add(user);
  }
  return {
    new: isAll ? [...suite.files] : [...fresh].filter((path) => !gone.includes(path)),
    old: [...new Set([...old, ...(isAllOld ? suite.files : [])])].filter(
      (path) => !added.includes(path),
    ),
    isAll: isAllOld,
  };
}
