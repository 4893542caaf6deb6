export { goneCode } from "./copies/gone-code.js";
export { copyFile, dropCopies, filesOf, keepCopy, sessionDocuments } from "./copies/keep.js";
export { copyName, lostRequests, shelves } from "./copies/place.js";
export { restore, restoreCode, restoredPath } from "./copies/restore.js";
export { newestFirst, teamRequests, teamShelf } from "./copies/team.js";
export { lostWorktrees } from "./copies/worktrees.js";
export { findHandoff, GENERATED_MARK } from "./evidence-files.js";
export {
  findRequest,
  hasEnded,
  openAmong,
  openRequests,
  refuseCopy,
  requestElsewhere,
  requestNotFound,
  requireRequest,
  type Target,
} from "./find.js";
export { ledgerPath, stamp, writeLedger } from "./ledger-file.js";
export { allRequests, dispatchFolder, documentPath, type RequestRef } from "./list.js";
export { foreignBase } from "./other-clone.js";
export { currentRules, policyAt, policyOf } from "./policy.js";
export { type Request, readRequest, reread } from "./request.js";
export { eventOfRun } from "./runs.js";
export { scopeOf } from "./scope.js";
export type { Subject } from "./subject.js";
export {
  changedSinceClosing,
  describer,
  lookAt,
  readSubject,
  rollbackPoint,
  withCode,
} from "./subject.js";
export { baseOf, readSummary, recordedFiles, type Summary } from "./summary.js";
