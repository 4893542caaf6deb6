export { addWd } from "./authoring/add.js";
export { createGroup } from "./authoring/create.js";
export { decompose, discardCheckpoint } from "./authoring/decompose.js";
export { type Draft, draftTemplate } from "./authoring/draft.js";
export { type Readiness, refreshCache } from "./cache.js";
export { type Checkpoint, readCheckpoint } from "./checkpoint.js";
export { type Claim, claimConflict, claimWd, moveWd } from "./claim.js";
export {
  branchOf,
  type Delivery,
  deliveryCommands,
  isOwnWorktree,
  listUnmerged,
  type MergeWatch,
  watchMerges,
} from "./delivery.js";
export { type Feature, type Features, findFeatures, stoppedWds } from "./features.js";
export { featureSlug } from "./format/ids.js";
export { type Stage, type Status, timestamp } from "./format/lifecycle.js";
export { definitionFiles } from "./group.js";
export { manifestIds } from "./manifest.js";
export {
  type Answer,
  beginMarker,
  clearMarker,
  listStuck,
  type Marker,
  readMarker,
  reportDispatch,
  stuckMarkers,
} from "./markers.js";
export { drawGroup } from "./mermaid.js";
export { changeRun, type Run, readRun, requireRun } from "./orchestrator/files.js";
export { block, complete, dispatch, enqueue, isTaken, requeue } from "./orchestrator/moves.js";
export {
  blockedEntry,
  blockWd,
  clearRun,
  requeueWd,
  skipWd,
  unpauseRun,
  type WdTarget,
} from "./orchestrator/operations.js";
export { listHung, type RunStatus, runStatus, statusOf } from "./orchestrator/status.js";
export type { Blocker } from "./outside.js";
export {
  describeSummary,
  type GroupOverview,
  isFinished,
  overviewOf,
  readGroups,
  tally,
} from "./overview.js";
export { findGroup, type Place, requireGroup, WORKTREES } from "./place.js";
export { type Assigned, findAssigned, recordEnding, recordPlanned } from "./progress.js";
export { type Group, readGroup, requireWd, someWarnings, workCommand } from "./read.js";
export { describeBlocker, type Summary, summarize, type Wd } from "./readiness.js";
export { groupStatus, resolveGroup } from "./resolve.js";
export { validateGroup } from "./validate.js";
