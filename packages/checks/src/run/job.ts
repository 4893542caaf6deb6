import { Snapshot } from "@peaks/git";
import * as v from "valibot";
import { checkKinds } from "../find/check.js";
import { Started } from "./records.js";

const texts = v.array(v.string());

/** What to run, and on what. It may hold secrets, so it lies only in an owner-only temporary folder. */
export const Job = v.object({
  root: v.string(),
  run: Started,
  check: v.object({
    kind: v.picklist(checkKinds),
    folder: v.string(),
    commands: texts,
    definition: v.string(),
  }),
  /** The working tree as it was when the run was asked for. */
  snapshot: Snapshot,
  log: v.string(),
  timeoutSeconds: v.number(),
  /** Globs of JUnit reports, from the root, and whether this check has to write one. */
  reports: v.optional(v.object({ globs: texts, isExpected: v.boolean() })),
  /** The folders of the projects inside this one. */
  inner: texts,
  /** The workspace members that its code can import. */
  imports: v.array(v.object({ from: v.string(), name: v.string(), folder: v.string() })),
});
export type Job = v.InferOutput<typeof Job>;

export const JOB_FILE = "job.json";
