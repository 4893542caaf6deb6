export type { Coverage } from "./coverage.js";
export type { Check, Project } from "./find/check.js";
export { commandOf, isForProof, isIn } from "./find/check.js";
export type { ProjectFiles } from "./find/files.js";
export { overlaid, workingFiles } from "./find/files.js";
export { findProjects, findSetup } from "./find/projects.js";
export type { Task, Unfinished } from "./run/checker.js";
export { Checker } from "./run/checker.js";
export { markDelivered, stopRuns } from "./run/control.js";
export { CheckJob, Job } from "./run/job.js";
export { soundsBad } from "./run/log.js";
export { waitUntil } from "./run/patience.js";
export { isOwnedBy, isRunLive, liveRuns, Run, readRun, runIds, runPaths } from "./run/records.js";
export { OPEN_CODEX_NETWORK } from "./run/sandbox.js";
export { summarize } from "./run/summary.js";
export { escapeRegExp } from "./runners/narrow.js";
export { linesOf, OUTSIDE_TESTS, TestResult, WHOLE_FILE } from "./runners/runner.js";
export type { Layout } from "./select/builds.js";
export { buildsBefore } from "./select/builds.js";
export type { Plan } from "./select/plan.js";
export { codeUnderTest, planChecks } from "./select/plan.js";
export { findReferences } from "./select/references.js";
export type { Selection } from "./select/select.js";
export {
  isBareRunner,
  liesAmongSource,
  ownerOf,
  selectChecks,
  testsCovering,
} from "./select/select.js";
