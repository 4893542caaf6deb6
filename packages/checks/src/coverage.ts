import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileInfo, parseJson, relativePath } from "@peaks/runtime-fs";
import * as v from "valibot";

/** Covered and total lines, by file. */
export type Coverage = Record<string, [covered: number, total: number]>;

const coverageReports = [
  "coverage/lcov.info",
  "coverage/coverage-summary.json",
  "lcov.info",
  "coverage.lcov",
  "coverage-summary.json",
  "target/lcov.info",
];

export function parseLcov(text: string): Coverage {
  const coverage: Coverage = {};
  for (const record of text.split("end_of_record")) {
    const file = /^SF:(.+)/m.exec(record)?.[1]?.trim();
    if (!file) continue;
    const hits = [...record.matchAll(/^DA:\d+,(\d+)/gm)].map(([, count]) => Number(count));
    const stated = (key: string): number =>
      Number(new RegExp(`^${key}:(\\d+)`, "m").exec(record)?.[1] ?? 0);
    coverage[file] =
      hits.length > 0 ? [hits.filter(Boolean).length, hits.length] : [stated("LH"), stated("LF")];
  }
  return coverage;
}

function parseSummary(path: string, text: string): Coverage {
  const lines = v.object({ covered: v.number(), total: v.number() });
  const entries = Object.entries(parseJson(path, v.record(v.string(), v.object({ lines })), text));
  const files = entries.length > 1 ? entries.filter(([file]) => file !== "total") : entries;
  return Object.fromEntries(files.map(([file, { lines }]) => [file, [lines.covered, lines.total]]));
}

/**
 * Call this before the coverage check runs. The function that it gives reads the report that the
 * run wrote, so that one left from earlier, or written by hand, proves nothing.
 */
export function watchCoverage(root: string): () => Coverage | undefined {
  const stamp = (path: string): number | undefined => fileInfo(root, path)?.ctimeMs;
  const before = coverageReports.map(stamp);
  return () => {
    const path = coverageReports.find(
      (each, index) => ![undefined, before[index]].includes(stamp(each)),
    );
    if (!path) return undefined;
    const text = readFileSync(join(root, path), "utf8");
    const coverage = path.endsWith(".json") ? parseSummary(path, text) : parseLcov(text);
    return Object.fromEntries(
      Object.entries(coverage).map(([file, lines]) => [relativePath(root, file), lines]),
    );
  };
}
