import { Snapshot } from "@peaks/git";
import * as v from "valibot";
import { Check } from "../find/check.js";
import { Started } from "./records.js";

const texts = v.array(v.string());

/** What every supervised program is told. It may hold secrets, so it lies only in an owner-only temporary folder. */
export const Job = v.object({
  root: v.string(),
  /** The folder under which the run is recorded: the root, unless nothing may be written there. */
  home: v.string(),
  run: Started,
  /** The working tree as it was when the run was asked for. */
  snapshot: Snapshot,
  /** What is to be done, in the shape that the program expects. */
  task: v.unknown(),
});
export type Job = v.InferOutput<typeof Job>;

/** All that it takes to run one check in one checkout. */
export const CheckJob = v.object({
  root: v.string(),
  check: Check,
  /** The path of the tap. */
  tap: v.string(),
  log: v.string(),
  timeoutSeconds: v.number(),
  /** Globs of JUnit reports, from the root, and whether this check has to write one. */
  reports: v.optional(v.object({ globs: texts, isExpected: v.boolean() })),
  /** The folders of the projects inside this one. */
  inner: texts,
  /** The workspace members that its code can import. */
  imports: v.array(v.object({ from: v.string(), name: v.string(), folder: v.string() })),
});
export type CheckJob = v.InferOutput<typeof CheckJob>;

export const JOB_FILE = "job.json";
