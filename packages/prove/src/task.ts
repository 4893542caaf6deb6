import { CheckJob } from "@peaks/checks";
import { FileChange } from "@peaks/git";
import * as v from "valibot";

const texts = v.array(v.string());

/** What the comparer is told. */
export const ComparerTask = v.object({
  change: v.array(v.object({ ...FileChange.entries, class: v.string() })),
  isFix: v.boolean(),
  /** The test checks, each with its run on the change and the files of the tests that someone has named. */
  suites: v.array(
    v.object({
      job: CheckJob,
      run: v.string(),
      seconds: v.number(),
      isOpaque: v.boolean(),
      hasResults: v.boolean(),
      named: texts,
    }),
  ),
  /** The type, lint and format checks that failed on the change, each with the files that it complained of. */
  failing: v.array(v.object({ job: CheckJob, complaints: texts })),
  /** The checks that can show a type test to fail. */
  typechecks: v.array(CheckJob),
  /** What has to be built again whenever the program changes, and the projects whose old output is left behind. */
  builds: v.array(CheckJob),
  affected: texts,
  /** Every project's folder and names, and whether any is a workspace member. */
  folders: texts,
  names: texts,
  isWorkspace: v.boolean(),
  /** A copy of the files that is ready, if the caller had time to make one. */
  copy: v.optional(v.string()),
});
export type ComparerTask = v.InferOutput<typeof ComparerTask>;
