import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";
import * as v from "valibot";
import type { Only } from "./narrow.js";

export const TestResult = v.object({
  /** From the root. Empty where the runner does not tell. */
  file: v.string(),
  /** With the groups around it, as in `cart > takes ten percent off`. */
  name: v.string(),
  status: v.picklist(["passed", "failed", "skipped"]),
  message: v.optional(v.string()),
});
export type TestResult = v.InferOutput<typeof TestResult>;

/** The name of a result that speaks for a whole file, such as one that did not load. */
export const WHOLE_FILE = "(the whole file)";

/** The name of the one result for the assertions that a file makes at its top. */
export const OUTSIDE_TESTS = "(outside any test)";

/** One start of a program, somewhere under a check's command. */
export interface Call {
  args: string[];
  /** A new path for its report. */
  report: string;
  /** Makes a module that exports one of `plugins`, for this report, and gives its path. */
  plugin(name: `${"mocha" | "node"}Reporter` | "nodeChild" | `${"ava" | "tape"}Listener`): string;
}

/** How to start it instead. */
export interface Rewrite {
  args: string[];
  /** A plugin to load into its process, for a runner that has no flag for that. */
  load?: string;
  /** Which of its output is the report. Without this, it writes the report itself. */
  capture?: "stdout" | "all";
  /** What to print of captured output, if not all of it. */
  show?(line: string): string;
}

/** One of a check's commands, about to run. */
export interface PendingCommand {
  command: string;
  /** The command with the scripts behind it. */
  definition: string;
  cwd: string;
  only?: Only;
  /** An empty private folder. */
  scratch: string;
}

/** Looks out for the reports of a runner that is steered by the environment or always writes them. */
export interface Watch {
  env?: Record<string, string>;
  /** More arguments for the command itself. */
  args?: string[];
  /** Called several times a second while the command runs. */
  poll?(): void;
  /** The reports that the command wrote. */
  reports(): string[];
  /** The command is sure to write one, unless its runner dies. */
  isExpected?: boolean;
}

/** The adapter of one test runner. It has `rewrite`, `watch`, or both. */
export interface Runner {
  name: string;
  /** Matches the definition of a command that starts it, and the files that it can run. */
  usedBy?: RegExp;
  runs?: RegExp;
  /** Matches the path of its Node script. */
  script?: RegExp;
  /** The name of its program on the PATH. */
  program?: string;
  /** Gives nothing for a call that runs no tests, such as `jest --version`. */
  rewrite?(call: Call): Rewrite | undefined;
  watch?(pending: PendingCommand): Watch | undefined;
  /** The arguments that run only a part of the suite. It gives nothing if that part is not this call's. */
  narrow?(args: string[], cwd: string, only: Only): string[] | undefined;
  /** For a runner that looks into every folder: the arguments that keep it out of one that lies in `cwd`. */
  avoid?(args: string[], cwd: string, folder: string): string[];
  /**
   * A report's results, with files that are absolute or given from `cwd`. It throws if the report is
   * damaged, and gives `undefined` if the runner died before it had said anything.
   */
  read(report: string, cwd: string): Promise<TestResult[] | undefined>;
  /** What it prints when it exits with a failure because it found no tests. */
  noTests?: RegExp;
}

export function linesOf(file: string): AsyncIterable<string> {
  return createInterface({ input: createReadStream(file), crlfDelay: Number.POSITIVE_INFINITY });
}

/** Arguments without some `flags`, and without those that are `valued`, which go with the word after them. */
export function without(args: readonly string[], flags?: RegExp, valued?: RegExp): string[] {
  const isAmong = (names: RegExp | undefined, arg: string) => names?.test(arg.split("=")[0] ?? "");
  const isValue = (before = "") => !before.includes("=") && isAmong(valued, before);
  return args.filter(
    (arg, at) => !isAmong(flags, arg) && !isAmong(valued, arg) && !isValue(args[at - 1]),
  );
}

/** Arguments with more flags, which go before any `--`. */
export function withFlags(args: readonly string[], ...flags: string[]): string[] {
  return args.toSpliced(args.includes("--") ? args.indexOf("--") : args.length, 0, ...flags);
}

const MAX_MESSAGE = 4000;

/** A failed test. The start of its message is copied, as a slice would keep all of the report in memory. */
export function failure(file: string, name: string, message = ""): TestResult {
  const start = Buffer.from(message.trim().slice(0, MAX_MESSAGE)).toString();
  return { file, name, status: "failed", message: start };
}
