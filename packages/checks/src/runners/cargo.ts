import { existsSync } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import * as v from "valibot";
import { filesUnder } from "./narrow.js";
import {
  failure,
  linesOf,
  type Runner,
  type TestResult,
  WHOLE_FILE,
  withFlags,
  without,
} from "./runner.js";

// Stable Rust has no report format, so this reads what the test harness prints.

const Artifact = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({ executable: v.string(), target: v.object({ src_path: v.string() }) }),
);

const isMessage = (line: string): boolean => line.startsWith('{"reason":');

/** The output of one test program, from `running 3 tests` on. */
interface Target {
  file: string;
  /** Each test that has begun, with the rest of its line. */
  tests: Map<string, string>;
  /** What each failed test printed. */
  failures: Map<string, string>;
}

/** The file of a test's innermost module that has one: `cart::tests::adds` may lie in `cart.rs`. */
function fileOf(top: string, name: string): string {
  const modules = name.split("::").slice(0, -1);
  const stems = modules.map((_, cut) =>
    join(dirname(top), ...modules.slice(0, modules.length - cut)),
  );
  return stems.flatMap((stem) => [`${stem}.rs`, join(stem, "mod.rs")]).find(existsSync) ?? top;
}

/** A documentation test is named as in `src/lib.rs - total (line 4)`, and the line is no part of its name. */
function identify(target: Target, printed: string): Pick<TestResult, "file" | "name"> {
  const [, file, item] = /^(\S+\.\w+) - (.*?) ?\(line \d+\)/.exec(printed) ?? [];
  return file
    ? { file, name: `${item} (documentation)`.trim() }
    : { file: fileOf(target.file, printed), name: printed };
}

/** A test whose line has no outcome was either interrupted by its own output, or never ended. */
function resultsOf(target: Target, isComplete: boolean): TestResult[] {
  const results = [...target.tests].map(([printed, rest]): TestResult => {
    const { file, name } = identify(target, printed);
    const hasEnded = isComplete || /^(ok|ignored)/.test(rest);
    if (rest.startsWith("FAILED") || target.failures.has(printed) || !hasEnded)
      return failure(file, name, target.failures.get(printed));
    return { file, name, status: rest.startsWith("ignored") ? "skipped" : "passed" };
  });
  const cause = "The test program ended before all of its tests had reported.";
  return isComplete ? results : [...results, failure(target.file, WHOLE_FILE, cause)];
}

async function read(report: string): Promise<TestResult[]> {
  const results: TestResult[][] = [];
  const sources = new Map<string, string>();
  let [file, compiler] = ["", ""];
  let target: Target | undefined;
  /** The failed test whose output is being listed. */
  let listing: string | undefined;
  const close = (isComplete: boolean): void => {
    if (target) results.push(resultsOf(target, isComplete));
    target = undefined;
    listing = undefined;
  };
  for await (const line of linesOf(report)) {
    const artifact = isMessage(line) ? v.safeParse(Artifact, line) : undefined;
    if (artifact?.success)
      sources.set(basename(artifact.output.executable), artifact.output.target.src_path);
    const [, source = "", program] = /^ +Running (?:unittests )?(.+) \((.+)\)$/.exec(line) ?? [];
    if (program || /^ +Doc-tests /.test(line)) {
      close(false);
      file = sources.get(basename(program ?? "")) ?? source;
    }
    if (!target) {
      if (/^running \d+ tests?$/.test(line))
        target = { file, tests: new Map(), failures: new Map() };
      else if (!artifact && (compiler || /^error(\[|:)/.test(line)) && compiler.length < 4000)
        compiler += `${line}\n`;
      continue;
    }
    const [, name, rest = ""] =
      /^test (.+?)(?: - should panic| - compile(?: fail)?)? \.\.\. (.*)/.exec(line) ?? [];
    const heading = /^---- (.+) stdout ----$/.exec(line)?.[1];
    const summarised = listing === "" ? /^ {4}(\S.*)/.exec(line)?.[1] : undefined;
    if (line.startsWith("test result: ")) close(true);
    else if (heading || line === "failures:" || line === "successes:")
      listing = line === "failures:" ? "" : listing === undefined ? undefined : heading;
    else if (summarised) target.failures.set(summarised, target.failures.get(summarised) ?? "");
    else if (listing)
      target.failures.set(listing, `${target.failures.get(listing) ?? ""}${line}\n`.slice(0, 4000));
    else if (name) target.tests.set(name, rest);
  }
  close(false);
  if (results.length > 0 || !compiler.includes("could not compile")) return results.flat();
  return [failure(/--> (.+?):\d+/.exec(compiler)?.[1] ?? "", WHOLE_FILE, compiler)];
}

export const cargo: Runner = {
  name: "cargo test",
  usedBy: /\bcargo test\b/,
  runs: /\.rs$/,
  program: "cargo",
  rewrite({ args }) {
    const verb = args.find((arg) => !/^[-+]/.test(arg));
    if ((verb !== "test" && verb !== "t") || args.includes("--no-run")) return undefined;
    const kept = without(args, /^(-q|--quiet|--no-fail-fast)$/, /^--(color|message-format)$/);
    // The JSON messages say which source file each test program was built from.
    const flags = ["--no-fail-fast", "--color=never", "--message-format=json-render-diagnostics"];
    return {
      args: withFlags(kept, ...flags),
      capture: "all",
      show: (line) => (isMessage(line) ? "" : `${line}\n`),
    };
  },
  narrow(args, cwd, only) {
    const files = filesUnder(cwd, only).filter((file) => file.endsWith(".rs"));
    const targets = files.map(
      (file) =>
        /[\\/]tests[\\/]([^\\/]+)\.rs$/.exec(file.includes(`${sep}src${sep}`) ? "" : file)?.[1],
    );
    const flags = targets.every(Boolean) ? targets.map((name) => `--test=${name}`) : ["--tests"];
    const names = only.names?.every((name) => /^[\w:]+$/.test(name)) ? only.names : [];
    const narrowed = withFlags(without(args, /^--(all-targets|lib|bins|tests|doc)$/), ...flags);
    return files.length > 0
      ? [...narrowed, ...(args.includes("--") ? [] : ["--"]), ...names]
      : undefined;
  },
  read,
};
