export type { Coverage } from "./coverage.js";
export type { Check, Project } from "./find/check.js";
export { commandOf } from "./find/check.js";
export type { ProjectFiles } from "./find/files.js";
export { overlaid, workingFiles } from "./find/files.js";
export { findProjects, findSetup } from "./find/projects.js";
export type { Unfinished } from "./run/checker.js";
export { Checker } from "./run/checker.js";
export { markDelivered, stopRuns } from "./run/control.js";
export { waitUntil } from "./run/patience.js";
export { isOwnedBy, isRunLive, Run, readRun, runIds } from "./run/records.js";
export type { Layout } from "./select/builds.js";
export { buildsBefore } from "./select/builds.js";
export { findReferences } from "./select/references.js";
export type { Selection } from "./select/select.js";
export {
  isBareRunner,
  liesAmongSource,
  ownerOf,
  selectChecks,
  testsCovering,
} from "./select/select.js";
export { hadTestFiles } from "./select/tests-before.js";
