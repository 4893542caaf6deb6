import type { EventEmitter } from "node:events";
import { realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { inspect } from "node:util";
import { record } from "../runners/own-report.js";
import { failure, type TestResult } from "../runners/runner.js";

// Tape's own output has assertions, and neither tests nor files. So this listens inside its process.

interface TapeTest extends EventEmitter {
  name: string;
  ended?: boolean;
  _skip?: unknown;
  _todo?: unknown;
  _cb?(...args: unknown[]): unknown;
  fail(message: string): void;
  end(): void;
}

interface Assertion {
  ok: boolean;
  todo?: unknown;
  name?: string;
  operator?: string;
  expected?: unknown;
  actual?: unknown;
}

/** What has been heard of one test. */
interface Heard {
  test: TapeTest;
  file: string;
  name: string;
  faults: string[];
  hasBegun?: boolean;
  hasAssertions?: boolean;
  hasChildren?: boolean;
}

/** The module whose loading declares a test, though it may do so through a helper. */
function declaringFile(): string {
  const { stackTraceLimit, prepareStackTrace } = Error;
  Error.stackTraceLimit = 50;
  Error.prepareStackTrace = (_, frames) =>
    frames.map((each) => each.getFileName() ?? "").join("\n");
  const files = String(new Error().stack).split("\n");
  Object.assign(Error, { stackTraceLimit, prepareStackTrace });
  const loader = files.findIndex((file) => file.startsWith("node:"));
  const file = files
    .slice(0, loader < 0 ? undefined : loader)
    .findLast((each) => each && each !== __filename && !each.includes("node_modules"));
  return file?.startsWith("file:") ? fileURLToPath(file) : (file ?? "");
}

function describe({ name = "", operator, expected, actual }: Assertion): string {
  if (actual instanceof Error) return actual.stack ?? actual.message;
  if (operator === "fail") return name;
  return `${name}\nexpected: ${inspect(expected)}\nactual: ${inspect(actual)}`;
}

/** Has an exception fail its own test. Tape would crash, and never run the later ones. */
function catchThrows(test: TapeTest): void {
  const body = test._cb;
  if (!body) return;
  test._cb = (...args) => {
    try {
      return body.apply(test, args);
    } catch (error) {
      test.fail(error instanceof Error ? String(error.stack) : inspect(error));
      return test.end();
    }
  };
}

function listen(all: Heard[], test: TapeTest, file: string, name: string): void {
  const heard: Heard = { test, file, name, faults: [] };
  all.push(heard);
  catchThrows(test);
  test.once("prerun", () => Object.assign(heard, { hasBegun: true }));
  test.on("result", (result: Assertion | string) => {
    if (typeof result === "string") return;
    heard.hasAssertions = true;
    if (!result.ok && !result.todo) heard.faults.push(describe(result));
  });
  test.on("test", (child: TapeTest) => {
    heard.hasChildren = true;
    listen(all, child, file, `${name} > ${child.name}`);
  });
}

/** A test that never began has no result, and nor has one that only groups others. */
function resultOf(heard: Heard, cutShortBy: string): TestResult | undefined {
  const { test, file, name, faults } = heard;
  if (!heard.hasBegun) return undefined;
  if (faults.length > 0) return failure(file, name, faults.join("\n"));
  if (test._skip || test._todo) return { file, name, status: "skipped" };
  if (heard.hasChildren && !heard.hasAssertions) return undefined;
  return test.ended ? { file, name, status: "passed" } : failure(file, name, cutShortBy);
}

/** Runs in tape's process, before it loads any test file. */
export function tapeListener(report: string): void {
  const { prototype } = createRequire(realpathSync(process.argv[1] ?? ""))("../lib/results");
  const [all, push]: [Heard[], (test: TapeTest) => void] = [[], prototype.push];
  prototype.push = function (test: TapeTest) {
    listen(all, test, declaringFile(), test.name);
    push.call(this, test);
  };
  // A `.only` would silence every other test.
  prototype.only = () => undefined;
  let crash: string | undefined;
  process.on("uncaughtExceptionMonitor", (error) => {
    crash = error?.stack ?? String(error);
  });
  process.on("exit", () => {
    const results = all.flatMap((heard) => resultOf(heard, crash ?? "It never ended.") ?? []);
    if (crash && results.length === 0) return;
    for (const result of [...results, null]) record(report, result);
  });
}
