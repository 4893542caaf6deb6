import { appendFileSync } from "node:fs";
import * as v from "valibot";
import { linesOf, TestResult } from "./runner.js";

// The reporters that peaks brings write one JSON result a line, at once, and `null` at the end.

export function record(report: string, result: TestResult | null): void {
  appendFileSync(report, `${JSON.stringify(result)}\n`);
}

/** The results of a report. One that stops short gives them only if they show a failure. */
export async function readOwnReport(report: string): Promise<TestResult[] | undefined> {
  const results: TestResult[] = [];
  const Line = v.nullable(TestResult);
  for await (const line of linesOf(report)) {
    const result = v.parse(Line, JSON.parse(line));
    if (!result) return results;
    results.push(result);
  }
  return results.some(({ status }) => status === "failed") ? results : undefined;
}
