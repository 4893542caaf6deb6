import type { Action } from "@peaks/text";

/** What an operation gives back. */
export interface Report<Data extends object = object> {
  data: Data;
  warnings?: string[];
  /** Commands worth running next. Each runs as printed. */
  nextActions?: Action[];
  /** Set when a check ran and came out negative. */
  failure?: { code: string; message: string };
}
