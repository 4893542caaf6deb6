import { existsSync } from "node:fs";
import { join } from "node:path";
import { readJunit } from "./junit.js";
import { namePattern, splitPaths } from "./narrow.js";
import { type Runner, WHOLE_FILE, withFlags, without } from "./runner.js";

const reporting = (report: string): string[] => [
  "--reporter=junit",
  `--reporter-outfile=${report}`,
];

export const bun: Runner = {
  name: "bun",
  program: "bun",
  rewrite({ args, report }) {
    if (args.find((arg) => !arg.startsWith("-")) !== "test") return undefined;
    const kept = without(args, /^--(watch|hot)$/, /^--reporter(-outfile)?$/);
    return { args: withFlags(kept, "--no-install", ...reporting(report)) };
  },
  narrow([verb = "", ...args], cwd, only) {
    const { flags, files } = splitPaths(args, cwd, only);
    const names = only.names ? [`--test-name-pattern=${namePattern(only.names)}`] : [];
    return files.length > 0 ? [verb, ...flags, ...names, ...files] : undefined;
  },
  // A script finds a bun in `node_modules/.bin` before any on the PATH, so the environment tells that one.
  watch({ definition, scratch }) {
    if (!/\bbun\b/.test(definition)) return undefined;
    const report = join(scratch, "bun.xml");
    const flags = ["--no-install", ...reporting(report.includes(" ") ? `"${report}"` : report)];
    return { env: { BUN_OPTIONS: flags.join(" ") }, reports: () => [report].filter(existsSync) };
  },
  read: (report) =>
    readJunit(report, ({ file, name, suites }) => ({
      file,
      name: name === "(unhandled error)" ? WHOLE_FILE : [...suites.slice(1), name].join(" > "),
    })),
  noTests: /^No tests found!|0 test files matching/m,
};
