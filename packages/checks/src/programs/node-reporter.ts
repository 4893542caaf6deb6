import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import type { TestEvent } from "node:test/reporters";
import { record } from "../runners/own-report.js";
import { failure, type TestResult, WHOLE_FILE } from "../runners/runner.js";

/** Lists the test files whose process was ended by `process.exit`. */
const exitsOf = (report: string): string => `${report}.exits`;

/** Runs in each test file's process. Node counts a file that exits with 0 half way as passed. */
export function nodeChild(report: string): void {
  if (!process.env.NODE_TEST_CONTEXT) return;
  const note = (): void => appendFileSync(exitsOf(report), `${process.argv[1]}\n`);
  process.once("exit", note).once("beforeExit", () => process.off("exit", note));
}

/** Node counts a file that declares no tests as one. That is fair only for a script of plain assertions. */
function isPlainScript(file: string): boolean {
  const text = readFileSync(file, "utf8");
  return !text.includes("node:test") && /assert|expect|throw|\btap(e)?\b|exit/.test(text);
}

type Ending = Extract<TestEvent, { type: "test:pass" | "test:fail" }>;

function messageOf({ data }: Extract<Ending, { type: "test:fail" }>): string {
  const { cause, message } = data.details.error;
  return cause instanceof Error ? (cause.stack ?? cause.message) : message;
}

/** What the end of a test, a suite or a whole file adds to the results. */
function resultOf(event: Ending, name: string, output: string): TestResult | undefined {
  const { file = "", skip, todo, details } = event.data;
  const isFile = resolve(event.data.name) === file;
  if (skip !== undefined || todo !== undefined) return { file, name, status: "skipped" };
  if (event.type === "test:pass") {
    if (isFile)
      return isPlainScript(file) ? { file, name: WHOLE_FILE, status: "passed" } : undefined;
    return details.type === "suite" ? undefined : { file, name, status: "passed" };
  }
  const { error } = event.data.details;
  if ("failureType" in error && error.failureType === "subtestsFailed") return undefined;
  return isFile
    ? failure(file, WHOLE_FILE, output || messageOf(event))
    : failure(file, name, messageOf(event));
}

/** The test files whose process exited, although they declare tests. */
function exitedFiles(report: string): string[] {
  const listed = existsSync(exitsOf(report)) ? readFileSync(exitsOf(report), "utf8") : "";
  return [...new Set(listed.split("\n"))].filter(
    (file) => existsSync(file) && readFileSync(file, "utf8").includes("node:test"),
  );
}

export function nodeReporter(
  report: string,
): (events: AsyncIterable<TestEvent>) => AsyncIterable<string> {
  return async function* (events) {
    const path: string[] = [];
    /** By file: what it wrote to stderr, and how many of its tests have begun and not ended. */
    const [stderr, open] = [new Map<string, string>(), new Map<string, number>()];
    for await (const event of events) {
      if (event.type === "test:start")
        path.splice(event.data.nesting, path.length, event.data.name);
      if (event.type === "test:stderr") {
        const file = resolve(event.data.file);
        stderr.set(file, `${stderr.get(file) ?? ""}${event.data.message}`.slice(-4000));
      }
      if (event.type !== "test:enqueue" && event.type !== "test:pass" && event.type !== "test:fail")
        continue;
      const { file = "", name, nesting } = event.data;
      if (resolve(name) !== file)
        open.set(file, (open.get(file) ?? 0) + (event.type === "test:enqueue" ? 1 : -1));
      if (event.type === "test:enqueue") continue;
      const title = [...path.slice(0, nesting), name].join(" > ");
      const result = resultOf(event, title, stderr.get(file) ?? "");
      if (result) record(report, result);
      if (result?.name === WHOLE_FILE) open.set(file, 0);
    }
    const cause = "Its process exited before all of its tests had reported.";
    for (const file of exitedFiles(report))
      if ((open.get(file) ?? 1) > 0) record(report, failure(file, WHOLE_FILE, cause));
    record(report, null);
    yield "";
  };
}
