import { join } from "node:path";
import { linesOf, runPaths, TestResult } from "@peaks/checks";
import * as v from "valibot";

/** The results of a run, test by test. */
export async function readResults(home: string, id: string): Promise<TestResult[]> {
  const results: TestResult[] = [];
  for await (const line of linesOf(join(home, runPaths.results(id))))
    results.push(v.parse(TestResult, JSON.parse(line)));
  return results;
}

/** The files that some output of a linter or compiler names. The script's own command line is left out. */
export function complaintsIn(output: readonly string[]): string[] {
  const lines = output.filter((line) => !/^[>$] |^npm |ELIFECYCLE/.test(line));
  return [
    ...new Set(lines.flatMap((line) => line.match(/[\p{L}\p{N}_@./\\-]+\.[a-z]\w*/gu) ?? [])),
  ];
}
