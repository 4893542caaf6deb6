import { existsSync } from "node:fs";
import { relative, resolve, sep } from "node:path";
import { isWithin } from "@peaks/runtime-fs";

/** The part of a suite to run: these files (absolute) and, if given, only the tests with these names. */
export interface Only {
  files: string[];
  names?: string[];
}

/** The flags of the JavaScript runners whose value can look like a test's path. */
const takesPath =
  /^(-[cr]|--(config|require|import|(experimental-)?loader|file|preload|root(Dir)?|dir|projects?|workspace|opts|package|ignore|exclude|env-file|setup\w*|\w+IgnorePatterns|test-reporter\S*|reporter|test-coverage-\w+|rcfile|before|after|coverage-map|tsconfig))$/;

function matches(pattern: string, file: string, cwd: string): boolean {
  const [fixed = ""] = pattern.split(/[*?{[(]/);
  if (fixed === pattern) return isWithin(resolve(cwd, pattern), file);
  const ending = /[^*?}\])]*$/.exec(pattern)?.[0] ?? "";
  return (
    relative(cwd, file).replaceAll(sep, "/").startsWith(fixed.replace(/^\.\//, "")) &&
    file.endsWith(ending)
  );
}

/** The wanted files that lie under a folder. */
export function filesUnder(cwd: string, { files }: Only): string[] {
  return files.filter((file) => file.startsWith(cwd + sep));
}

/** Whether one of a runner's arguments is a path or a glob of tests. */
export function isTestPath(args: readonly string[], at: number, cwd: string): boolean {
  const arg = args[at] ?? "";
  return (
    !arg.startsWith("-") &&
    !takesPath.test(args[at - 1] ?? "") &&
    (/[*{]/.test(arg) || existsSync(resolve(cwd, arg)))
  );
}

/**
 * Takes the paths and globs out of a runner's arguments, and gives those of the wanted files that
 * they would have run. A script may start a runner several times, each for other files.
 */
export function splitPaths(
  args: readonly string[],
  cwd: string,
  only: Only,
): { flags: string[]; files: string[] } {
  const isPath = (_: string, at: number): boolean => isTestPath(args, at, cwd);
  const paths = args.filter(isPath);
  const isNamed = (file: string): boolean =>
    paths.length === 0 || paths.some((path) => matches(path, file, cwd));
  return {
    flags: args.filter((arg, at) => !isPath(arg, at)),
    files: filesUnder(cwd, only).filter(isNamed),
  };
}

export function escapeRegExp(text: string): string {
  return text.replace(/[.*+?^$|()[\]{}\\]/g, "\\$&");
}

/** A pattern that the full names of these tests match, whatever a runner puts between their parts. */
export function namePattern(names: readonly string[]): string {
  return [...new Set(names.map((name) => `${escapeRegExp(name.split(" > ").at(-1) ?? "")}$`))].join(
    "|",
  );
}

/** The arguments of a runner that takes test files, with the wanted ones in place of its own. */
export function narrowToFiles(args: string[], cwd: string, only: Only): string[] | undefined {
  const { flags, files } = splitPaths(args, cwd, only);
  return files.length > 0 ? [...files, ...flags] : undefined;
}
