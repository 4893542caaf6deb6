export type { Workbench } from "./code.js";
export { codeOf, noCode, openWorkbench, shareWorkbench } from "./code.js";
export { findHandoff, GENERATED_MARK } from "./evidence-files.js";
export type { Target } from "./find.js";
export {
  findRequest,
  hasEnded,
  openAmong,
  openRequests,
  requestNotFound,
  requireRequest,
} from "./find.js";
export type { RequestRef } from "./list.js";
export { allRequests, dispatchFolder, documentPath, requestsIn } from "./list.js";
export type { Policy, ProofFile } from "./proof-file.js";
export { emptyProof, keepTree, proofPath, readProof, writeProof } from "./proof-file.js";
export type { Request } from "./request.js";
export { readRequest } from "./request.js";
export type { Summary } from "./summary.js";
export { isAbandoned, readSummary } from "./summary.js";
