export { dropCopies, keepCopy, sessionDocuments } from "./copies/keep.js";
export { lostRequests, restore, restoredPath } from "./copies/restore.js";
export { findHandoff, GENERATED_MARK } from "./evidence-files.js";
export type { Target } from "./find.js";
export {
  findRequest,
  hasEnded,
  openAmong,
  openRequests,
  refuseCopy,
  requestNotFound,
  requireRequest,
} from "./find.js";
export { ledgerPath, stamp, writeLedger } from "./ledger-file.js";
export type { RequestRef } from "./list.js";
export { allRequests, dispatchFolder, documentPath, requestsIn } from "./list.js";
export { currentRules, policyAt, policyOf } from "./policy.js";
export type { Request } from "./request.js";
export { readRequest, reread } from "./request.js";
export type { Subject } from "./subject.js";
export {
  describer,
  lookAt,
  readSubject,
  recordedFiles,
  rollbackPoint,
  withCode,
} from "./subject.js";
export type { Summary } from "./summary.js";
export { baseOf, readSummary } from "./summary.js";
