import type { Report } from "@peaks/runtime-fs";
import type { Addition } from "./links.js";

/** A report with what links and follow-up work had to add. */
export function withAdditions<Data extends object>(
  report: Report<Data>,
  additions: readonly (Addition | undefined)[],
): Report<Data> {
  const all = (key: "warnings" | "nextActions"): string[] => [
    ...new Set([report, ...additions].flatMap((each) => each?.[key] ?? [])),
  ];
  const data = Object.assign({}, report.data, ...additions.map((each) => each?.data));
  return { ...report, data, warnings: all("warnings"), nextActions: all("nextActions") };
}
