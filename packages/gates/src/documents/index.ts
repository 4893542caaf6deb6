export { parseDocument, type RequestDocument } from "./document.js";
export { type DocumentEdit, editDocument } from "./edit-document.js";
export { whyMissing } from "./evidence.js";
export type { EvidenceId, EvidenceSpec } from "./evidence-table.js";
export { evidenceFor, evidencePath, evidenceTable, handoffSpec } from "./evidence-table.js";
export { openFindings } from "./finding.js";
export { type LintFinding, lint } from "./lint.js";
export {
  type AcceptanceItem,
  acceptanceItems,
  isManual,
  speaksOfFrontend,
  splitLabel,
  statements,
} from "./prd.js";
export { statedVerdict, type Verdict, verdicts } from "./review.js";
export { documentSkeleton, evidenceSkeleton, type PrdContent, withPartsFor } from "./skeletons.js";
export { isRootImage, strayHome } from "./strays.js";
export type { RequestType, Role, State } from "./vocabulary.js";
export { canBeSmall, isLight, isParked, requestTypes, roles, statesOf } from "./vocabulary.js";
