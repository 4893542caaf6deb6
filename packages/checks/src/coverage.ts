import { readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { exists, parseJson, relativePath } from "@peaks/runtime-fs";
import * as v from "valibot";
import { watchFiles } from "./runners/fresh-files.js";

/** Covered and total lines, by file. */
export type Coverage = Record<string, [covered: number, total: number]>;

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

/** Call this before a coverage check runs in `cwd`. The function that it gives reads the reports that the run wrote. */
export function watchCoverage(root: string, cwd: string): () => Coverage | undefined {
  const written = watchFiles(cwd, ["**/{lcov.info,*.lcov,coverage-summary.json}"]);
  return () => {
    const entries = written().flatMap((path) => {
      const text = readFileSync(path, "utf8");
      const coverage = path.endsWith(".json")
        ? parseSummary(relativePath(root, path), text)
        : parseLcov(text);
      // A workspace's check leaves a report in each member, whose paths start there.
      const starts = [dirname(dirname(path)), dirname(path), cwd].filter((start) =>
        start.startsWith(cwd),
      );
      return Object.entries(coverage).map(([file, lines]) => {
        const start = starts.find((folder) => exists(folder, file)) ?? cwd;
        return [relativePath(root, resolve(start, file)), lines] as const;
      });
    });
    return entries.length > 0 ? Object.fromEntries(entries) : undefined;
  };
}
