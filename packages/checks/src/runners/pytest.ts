import { existsSync, renameSync } from "node:fs";
import { join } from "node:path";
import { quote } from "@peaks/text";
import { watchFiles } from "./fresh-files.js";
import { readJunit, type TestCase } from "./junit.js";
import type { Only } from "./narrow.js";
import { filesUnder } from "./narrow.js";
import { type Runner, WHOLE_FILE } from "./runner.js";

/** `tests.test_cart.TestTotal` and `test_zero` in `tests/test_cart.py` is `TestTotal > test_zero`. */
function identify(
  { file: defining, classname, name }: TestCase,
  cwd: string,
): { file: string; name: string } {
  const parts = (classname || name).split(".");
  // `file` is where a test is defined, which for an inherited one is not where it was collected.
  const pathOf = (length: number): string => `${parts.slice(0, length).join("/")}.py`;
  const lengths = parts.map((_, index) => parts.length - index);
  const length =
    lengths.find((each) => pathOf(each) === defining.replaceAll("\\", "/")) ??
    lengths.find((each) => existsSync(join(cwd, pathOf(each))));
  const file = length ? pathOf(length) : defining;
  return { file, name: classname ? [...parts.slice(length ?? -1), name].join(" > ") : WHOLE_FILE };
}

function selection(cwd: string, only: Only): string[] {
  const functions = new Set(
    only.names?.map((name) => /\w*/.exec(name.split("[")[0]?.split(" > ").at(-1) ?? "")?.[0]),
  );
  const names = functions.size > 0 && !functions.has("") ? ["-k", [...functions].join(" or ")] : [];
  return [...names, ...filesUnder(cwd, only).filter((file) => file.endsWith(".py"))];
}

export const pytest: Runner = {
  name: "pytest",
  usedBy: /pytest/,
  runs: /\.py$/,
  watch({ command, definition, cwd, scratch, only }) {
    // pytest fills this variable in only inside a test, so a run that a test starts reports elsewhere.
    const report = join(scratch, "pytest", "$PYTEST_CURRENT_TEST", "report.xml");
    const reports: string[] = [];
    // A script that runs pytest twice would have it overwrite its first report.
    const poll = (): void => {
      const kept = join(scratch, `pytest-${reports.length}.xml`);
      if (!existsSync(report)) return;
      renameSync(report, kept);
      reports.push(kept);
    };
    // A report that the command itself asks for takes the place of this one.
    const own = [...definition.matchAll(/pytest\b[^&|;\n]* --junit-?xml[= ]([^\s;)]+)/g)];
    const ownReports = watchFiles(
      cwd,
      own.map(([, path = ""]) => path),
    );
    const flags = `--junitxml='${report}' -o junit_family=xunit1 --continue-on-collection-errors --maxfail=0`;
    return {
      env: { PYTEST_ADDOPTS: [flags, ...(only ? selection(cwd, only) : []).map(quote)].join(" ") },
      poll: process.platform === "win32" ? undefined : poll,
      reports: () => [...reports, ...[report].filter(existsSync), ...ownReports()],
      isExpected:
        /(^|[\s/])pytest(\s|$)/.test(command) && !/\b(docker|ssh|tox|nox)\b/.test(command),
    };
  },
  read: (report, cwd) => readJunit(report, (test) => identify(test, cwd)),
  // It also says this after a crash or a wrong flag.
  noTests: /^(?!.*(Traceback|ERROR)).*\b(no tests ran in|Ran 0 tests in)\b/s,
};
