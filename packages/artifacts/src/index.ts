export { type Note, parseDocument, type RequestDocument } from "./document.js";
export { type DocumentEdit, editDocument } from "./edit-document.js";
export { evidenceFaults, whyMissing } from "./evidence.js";
export {
  type EvidenceId,
  type EvidenceSpec,
  evidenceFor,
  evidencePath,
  evidenceTable,
  handoffSpec,
} from "./evidence-table.js";
export { type Finding, type Severity, severities } from "./finding.js";
export { type LintFinding, lint } from "./lint.js";
export {
  type AcceptanceItem,
  acceptanceItems,
  prdFaults,
  speaksOfFrontend,
  statements,
} from "./prd.js";
export {
  acceptanceResults,
  openFindings,
  statedVerdict,
  type Verdict,
  verdicts,
} from "./review.js";
export { documentSkeleton, evidenceSkeleton, type PrdContent, withPartsFor } from "./skeletons.js";
export { wording } from "./text.js";
export {
  isLight,
  isParked,
  type RequestType,
  type Role,
  requestTypes,
  roles,
  type State,
  statesOf,
} from "./vocabulary.js";
