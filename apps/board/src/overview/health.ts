import type { Report } from "@peaks/runtime-fs";
import { attempt, PeaksError } from "@peaks/runtime-fs";

/** What reading a project found wrong with its files, a sentence each. */
export type Health = string[];

/** Reads something. A bad file is noted instead, so that it hides nothing else. */
export function orReport<T>(health: Health, read: () => T): T | undefined {
  const found = attempt(read);
  return found instanceof PeaksError ? void health.push(found.message) : found;
}

/** `orReport` for a library's report, whose warnings are noted too. */
export function dataOf<Data extends object>(
  health: Health,
  read: () => Report<Data> | undefined,
): Data | undefined {
  const report = orReport(health, read);
  health.push(...(report?.warnings ?? []));
  return report?.data;
}
