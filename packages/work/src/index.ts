export { claimHolders } from "@peaks/sync";
export { type Draft, draftTemplate } from "./authoring/draft.js";
export { addWd, createGroup, decompose, discardCheckpoint } from "./authoring/write.js";
export { claimWd } from "./claim.js";
export { batchStatus } from "./dispatch/batch.js";
export { buildDag } from "./dispatch/build-dag.js";
export type { Dispatched, DispatchOptions } from "./dispatch/dispatch.js";
export { dispatch, reportDone } from "./dispatch/dispatch.js";
export type { ToolCall } from "./dispatch/prompt.js";
export type { Assignment, HandedOut, Taken } from "./drive/assignment.js";
export { planWork } from "./drive/plan.js";
export { runWork } from "./drive/run.js";
export { startWork } from "./drive/start.js";
export { featureSlug, type WdStatus } from "./format/terms.js";
export { analyze } from "./graph.js";
export {
  describeSummary,
  type Group,
  type GroupOverview,
  isFinished,
  overviewOf,
  someWarnings,
  tally,
} from "./group.js";
export { drawGroup, validateGroup } from "./inspect.js";
export type { Marker } from "./jobs/kit.js";
export {
  blockWd,
  clearMarker,
  clearRun,
  listHung,
  listStuck,
  reportDispatch,
  requeueWd,
  runStatus,
  skipWd,
  unpauseRun,
} from "./jobs/operations.js";
export type { RunStatus } from "./jobs/run.js";
export { listUnmerged } from "./landing/by-hand.js";
export { landWork } from "./landing/land.js";
export { awaitingLanding, readAsLanded } from "./landing/watch.js";
export { dispatchLink, workLink } from "./links/on-demand.js";
export { listGroups, type WdTarget, workCommand } from "./place.js";
export { type ProjectResume, projectBriefing, resumeProject } from "./project.js";
export { readGroups } from "./read.js";
export type { Readiness } from "./resolve.js";
export { groupBriefing } from "./resume/briefing.js";
export { type GroupList, resumeWork } from "./resume/resume.js";
export { groupStatus, resolveGroup } from "./status.js";
