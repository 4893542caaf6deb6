import { readFileSync } from "node:fs";
import * as v from "valibot";
import { escapeRegExp, isTestPath, namePattern, splitPaths } from "./narrow.js";
import { failure, type Runner, type TestResult, WHOLE_FILE, withFlags, without } from "./runner.js";

// Vitest writes its JSON report in Jest's format.

const Assertion = v.object({
  ancestorTitles: v.array(v.string()),
  title: v.string(),
  status: v.string(),
  failureMessages: v.nullish(v.array(v.nullable(v.string())), []),
});
const File = v.object({
  name: v.string(),
  status: v.string(),
  message: v.nullish(v.string(), ""),
  assertionResults: v.array(v.unknown()),
});
const Report = v.object({ testResults: v.array(File) });

/** `ownFault` finds, in a file's message, a failure outside its tests, such as a hook's. */
function resultsOf(tested: v.InferOutput<typeof File>, ownFault: RegExp): TestResult[] {
  const { name: file, status, message, assertionResults } = tested;
  const results = assertionResults.map((data): TestResult => {
    const test = v.parse(Assertion, data);
    const name = [...test.ancestorTitles, test.title].filter(Boolean).join(" > ");
    if (test.status === "failed") return failure(file, name, test.failureMessages.join("\n"));
    return { file, name, status: test.status === "passed" ? "passed" : "skipped" };
  });
  const isUnexplained = status === "failed" && results.every((test) => test.status !== "failed");
  const cause = isUnexplained ? message : ownFault.exec(message)?.[0];
  return cause === undefined ? results : [...results, failure(file, WHOLE_FILE, cause)];
}

function reading(ownFault: RegExp): Runner["read"] {
  return async (report) => {
    const { testResults } = v.parse(Report, JSON.parse(readFileSync(report, "utf8")));
    return testResults.flatMap((file) => resultsOf(file, ownFault));
  };
}

/** Both runners are narrowed alike, but for the flags that turn coverage off and that go before the files. */
function narrowing(coverage: RegExp, noCoverage: string, ...byPath: string[]): Runner["narrow"] {
  return (args, cwd, only) => {
    const { flags, files } = splitPaths(args, cwd, only);
    const names = only.names ? [`--testNamePattern=${namePattern(only.names)}`] : [];
    const kept = without(without(flags, coverage), /^--passWithNoTests$/);
    const more = [noCoverage, "--passWithNoTests", ...names, ...byPath, ...files];
    return files.length > 0 ? withFlags(kept, ...more) : undefined;
  };
}

export const jest: Runner = {
  name: "jest",
  script: /\/(jest(-cli)?\/bin\/jest\.js|react-scripts\/scripts\/test\.js)$/,
  rewrite({ args, report }) {
    if (args.some((arg) => /^(-[hv]|--(help|version|init|showConfig|clearCache))$/.test(arg)))
      return undefined;
    const kept = without(args, /^(-b|--(json|watch|watchAll|bail))$/, /^--outputFile$/);
    return { args: withFlags(kept, "--json", "--bail=0", `--outputFile=${report}`) };
  },
  narrow: narrowing(/^--coverage$/, "--coverage=false", "--runTestsByPath"),
  // The flags for ignoring would replace the project's own settings, and patterns only add to each other.
  avoid: (args, cwd, folder) =>
    args.some(
      (arg, at) => isTestPath(args, at, cwd) || /^--(testPathPattern|runTestsByPath)/.test(arg),
    )
      ? args
      : [`^(?!(${escapeRegExp(cwd)}/)?${escapeRegExp(folder)}/)`, ...args],
  read: reading(/Test suite failed to run.*/s),
  noTests: /^No tests found, exiting with code 1/m,
};

export const vitest: Runner = {
  name: "vitest",
  script: /\/vitest\/vitest\.mjs$/,
  rewrite({ args, report }) {
    const [first = "", ...rest] = args;
    if (/^(list|bench|init|-[hv]|--help|--version)$/.test(first)) return undefined;
    const given = /^(watch|dev)$/.test(first) ? rest : args;
    const once = without(given, /^(-w|--watch|--ui|--run)$/, /^--outputFile\.json$/);
    // One file for all reporters cannot be given beside a file for each.
    const own = /--reporter[= ](junit|html|blob)/.exec(once.join(" "))?.[1] ?? "junit";
    const kept = once.map((arg) => arg.replace(/^--outputFile(?==|$)/, `--outputFile.${own}`));
    const shown = kept.some((arg) => arg.startsWith("--reporter")) ? [] : ["--reporter=default"];
    const flags = ["--run", ...shown, "--reporter=json", `--outputFile.json=${report}`];
    return { args: withFlags(kept, ...flags) };
  },
  narrow: narrowing(/^--coverage\S*$/, "--coverage.enabled=false"),
  avoid: (args, _, folder) => withFlags(args, `--exclude=${folder}/**`),
  read: reading(/.+/s),
  noTests: /^No test files found, exiting with code 1/m,
};
