import { byList, Test } from "@peaks/gates";
import * as v from "valibot";

/** What a comparison found. */
export const Findings = v.object({
  /** By the name of each test check. */
  tests: v.record(v.string(), v.object(byList(() => v.array(Test)))),
  /** The type, lint and format checks that fail on the base in the same way. */
  excused: v.array(v.string()),
  /** Why some test could not be judged fairly, or why one that fails on the base proves nothing. */
  doubts: v.array(v.string()),
  /** Some doubt may pass by itself, so the comparison is not kept. */
  isUnfair: v.boolean(),
});
export type Findings = v.InferOutput<typeof Findings>;
