import { pathToFileURL } from "node:url";
import { listFiles, listFolders } from "@peaks/runtime-fs";
import { isTestPath, namePattern, splitPaths } from "./narrow.js";
import { readOwnReport } from "./own-report.js";
import { type Runner, WHOLE_FILE, without } from "./runner.js";

export const nodeTest: Runner = {
  name: "node --test",
  rewrite({ args, plugin }) {
    const count = (flag: RegExp): number => args.filter((arg) => flag.test(arg)).length;
    const reporters = count(/^--test-reporter(=|$)/);
    const destinations = count(/^--test-reporter-destination/);
    // Node pairs reporters with destinations in order, and lets only a lone reporter go without one.
    const toStdout = "--test-reporter-destination=stdout";
    const flags = [
      `--require=${plugin("nodeChild")}`,
      `--test-reporter=${pathToFileURL(plugin("nodeReporter"))}`,
      toStdout,
      ...(reporters === 0 ? ["--test-reporter=spec"] : []),
      ...(destinations === 0 ? [toStdout] : []),
    ];
    return { args: [...flags, ...without(args, /^--watch$/)] };
  },
  narrow(args, cwd, only) {
    const { flags, files } = splitPaths(args, cwd, only);
    // A subtest runs only if its parent does.
    const parts = only.names?.flatMap((name) => name.split(" > "));
    const names =
      parts && !parts.includes(WHOLE_FILE) ? [`--test-name-pattern=${namePattern(parts)}`] : [];
    const kept = without(flags, /^--(experimental-test-coverage|test-coverage-\w+)$/);
    // From Node 21 on, each file is read as a glob.
    const literal = (file: string): string =>
      /[[\]]/.test(file) && !process.version.startsWith("v20")
        ? file.replace(/[[\]]/g, "[$&]")
        : file;
    return files.length > 0 ? [...kept, ...names, ...files.map(literal)] : undefined;
  },
  // Later versions leave out the folders that start with a dot.
  avoid(args, cwd, folder) {
    if (!process.version.startsWith("v20") || args.some((_, at) => isTestPath(args, at, cwd)))
      return args;
    const isTest = (name: string): boolean => /(^test(-.+)?|.[._-]test)\.[cm]?js$/.test(name);
    const folders = listFolders(cwd, ".").filter(
      (name) => name !== folder && name !== "node_modules",
    );
    const names = [...folders, ...listFiles(cwd, ".").filter(isTest)];
    return [...args, ...names.map((name) => `./${name}`)];
  },
  read: readOwnReport,
  noTests: /^Could not find '/m,
};
