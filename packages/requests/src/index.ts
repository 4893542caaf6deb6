export {
  codeOf,
  noCode,
  openWorkbench,
  shareWorkbench,
  type Workbench,
} from "./code.js";
export { findHandoff, GENERATED_MARK } from "./evidence-files.js";
export {
  findRequest,
  hasEnded,
  openAmong,
  openRequests,
  requestNotFound,
  requireRequest,
  type Target,
} from "./find.js";
export { allRequests, dispatchFolder, documentPath, type RequestRef, requestsIn } from "./list.js";
export {
  emptyProof,
  keepTree,
  type Policy,
  type ProofFile,
  proofPath,
  readProof,
  writeProof,
} from "./proof-file.js";
export { type Request, readRequest } from "./request.js";
export { isAbandoned, readSummary, type Summary } from "./summary.js";
