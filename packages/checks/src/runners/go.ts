import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { isWithin } from "@peaks/runtime-fs";
import { memoize } from "@peaks/text";
import * as v from "valibot";
import { filesUnder } from "./narrow.js";
import { failure, linesOf, type Runner, type TestResult, WHOLE_FILE } from "./runner.js";

const text = v.optional(v.string(), "");
const Event = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({
    Action: v.string(),
    Package: text,
    Test: text,
    Output: text,
    ImportPath: text,
    FailedBuild: text,
  }),
);

/** The file of each top-level test in a folder. */
function testFilesIn(folder: string): Map<string, string> {
  const names = readdirSync(folder).filter((name) => name.endsWith("_test.go"));
  return new Map(
    names.flatMap((name) => {
      const file = join(folder, name);
      const tests =
        readFileSync(file, "utf8").match(/(?<=^func )(Test|Example|Fuzz)[^\s(]*/gm) ?? [];
      return tests.map((test) => [test, file] as const);
    }),
  );
}

/** Go names a test's package but not its file. The package's folder is the longest end of its path that exists. */
function locator(cwd: string): (pack: string, test?: string) => string {
  const testsIn = memoize(testFilesIn);
  const foldersOf = memoize((pack: string) => {
    const parts = pack.split("/");
    const folders = [...parts.map((_, at) => join(cwd, ...parts.slice(at))), cwd];
    return folders.filter((folder) => existsSync(folder) && statSync(folder).isDirectory());
  });
  return (pack, test) => {
    for (const folder of test ? foldersOf(pack) : []) {
      const file = testsIn(folder).get(test?.split("/")[0] ?? "");
      if (file) return file;
    }
    return foldersOf(pack)[0] ?? cwd;
  };
}

const isFraming = (line: string): boolean => /^\s*(=== [A-Z]+|--- (PASS|SKIP))/.test(line);

async function read(report: string, cwd: string): Promise<TestResult[] | undefined> {
  const results: TestResult[] = [];
  const locate = locator(cwd);
  /** By package: the output of each test that has begun and not ended. `""` is the package's own. */
  const running = new Map<string, Map<string, string>>();
  const builds = new Map<string, string>();
  const failed = new Set<string>();
  for await (const line of linesOf(report)) {
    if (!line.startsWith("{")) continue;
    const {
      Action: action,
      Package: pack,
      Test: test,
      Output: output,
      ...build
    } = v.parse(Event, line);
    if (action === "build-output")
      builds.set(build.ImportPath, (builds.get(build.ImportPath) ?? "") + output);
    if (!pack) continue;
    const open = running.get(pack) ?? new Map<string, string>();
    running.set(pack, open);
    const said = open.get(test) ?? "";
    const isKept = !isFraming(output) && !/^\s*--- FAIL/.test(output) && said.length <= 4000;
    if (action === "run" || (action === "output" && (!test || open.has(test))))
      open.set(test, isKept ? said + output : said);
    if (action !== "pass" && action !== "fail" && action !== "skip") continue;
    open.delete(test);
    if (test) {
      const file = locate(pack, test);
      if (action === "fail") failed.add(pack);
      const status = action === "pass" ? "passed" : "skipped";
      results.push(action === "fail" ? failure(file, test, said) : { file, name: test, status });
      continue;
    }
    for (const [name, words] of open)
      results.push(failure(locate(pack, name), name, `It did not finish.\n${words}`));
    if (action === "fail" && !failed.has(pack) && open.size === 0)
      results.push(failure(locate(pack), WHOLE_FILE, builds.get(build.FailedBuild) ?? said));
    running.delete(pack);
  }
  return running.size > 0 && failed.size === 0 ? undefined : results;
}

/** What `go test` would have printed without `-json`, and little more. */
function show(line: string): string {
  const event = v.safeParse(Event, line);
  if (!event.success) return `${line}\n`;
  return isFraming(event.output.Output) ? "" : event.output.Output;
}

export const go: Runner = {
  name: "go test",
  usedBy: /\bgo test\b/,
  runs: /\.go$|\/[^./]+$/,
  program: "go",
  rewrite({ args: [verb, ...rest] }) {
    if (verb !== "test" || rest.includes("-c")) return undefined;
    // `-C` has to come first.
    const folder = rest[0] === "-C" ? rest.splice(0, 2) : [];
    const args = [verb, ...folder, "-json", "-count=1", ...rest];
    return { args, capture: "stdout", show: rest.includes("-json") ? undefined : show };
  },
  narrow(args, cwd, only) {
    // A package that did not compile is known by its folder.
    const files = filesUnder(cwd, only).filter((file) => file.endsWith("_test.go"));
    const whole = only.files.filter((path) => isWithin(cwd, path) && statSync(path).isDirectory());
    const folders = [...new Set([...files.map((file) => dirname(file)), ...whole])];
    const declared = folders
      .flatMap((folder) => [...testFilesIn(folder)])
      .filter(([, file]) => files.includes(file));
    const tests = only.names?.map((name) => name.split("/")[0]) ?? declared.map(([test]) => test);
    const filter = whole.length > 0 ? [] : [`-run=^(${[...new Set(tests)].join("|")})$`];
    const flags = args.filter((arg) => !/^\.(\/|$)|\.\.\.$/.test(arg));
    return folders.length > 0 ? [...flags, ...filter, ...folders] : undefined;
  },
  read,
  noTests: /^no packages to (test|vet)$/m,
};
