import { createReadStream } from "node:fs";
import type { Parser, Result } from "tap-parser";
import { failure, OUTSIDE_TESTS, type TestResult, WHOLE_FILE } from "./runner.js";

/** A point of a TAP stream. One that ends a subtest has that one's points. */
interface Point {
  result: Result;
  inner?: Point[];
}

function pointsOf(parser: Parser): Point[] {
  const points: Point[] = [];
  let inner: Point[] | undefined;
  parser.on("child", (child: Parser) => {
    inner = pointsOf(child);
  });
  parser.on("assert", (result: Result) => {
    points.push({ result, inner });
    inner = undefined;
  });
  return points;
}

const isSkipped = ({ result }: Point): boolean => !!(result.skip || result.todo);

function describe({ result: { name, diag } }: Point): string {
  return [name, diag?.diff, diag?.stack].filter((part) => typeof part === "string").join("\n");
}

/** The results of a subtest and of those in it. One that only groups others has none of its own. */
function resultsOf(point: Point, file: string, titles: string[]): TestResult[] {
  const { result, inner = [] } = point;
  const name = titles.join(" > ") || OUTSIDE_TESTS;
  // tap calls a file skipped that asserts by other means, such as Node's `assert`.
  if (isSkipped(point) && result.skip !== "no tests found")
    return [{ file, name, status: "skipped" }];
  const isTest = (each: Point): boolean => !!each.inner || isSkipped(each);
  const below = inner
    .filter(isTest)
    .flatMap((each) => resultsOf(each, file, [...titles, each.result.name]));
  const assertions = inner.filter((each) => !isTest(each));
  const faults = assertions.filter((each) => !each.result.ok);
  if (faults.length > 0) return [...below, failure(file, name, faults.map(describe).join("\n"))];
  if (!result.ok && below.every(({ status }) => status !== "failed"))
    return [...below, failure(file, titles.length > 0 ? name : WHOLE_FILE)];
  const onlyGroups = below.length > 0 && assertions.length === 0;
  return onlyGroups ? below : [...below, { file, name, status: "passed" }];
}

/** The `tap` package reports a subtest for each file, in which its tests are subtests again. */
export async function readNodeTapReport(report: string): Promise<TestResult[] | undefined> {
  const parser = new (await import("tap-parser")).Parser();
  const files = pointsOf(parser);
  // The report may lack its plan, but ends with the time that the run took.
  let isComplete = false;
  parser.on("comment", (line: string) => {
    isComplete ||= line.startsWith("# time=");
  });
  for await (const chunk of createReadStream(report, "utf8")) parser.write(chunk);
  parser.end();
  const results = files.flatMap((point) => resultsOf(point, point.result.name, []));
  return isComplete || results.some(({ status }) => status === "failed") ? results : undefined;
}
