export type { Aggregate, MutationReport, SourceReport, VerdictInput } from "./aggregate.js";
export { aggregateVerdict, describeReason } from "./aggregate.js";
export type { Kind, Point } from "./classify.js";
export { type Classification, classify, type ResumeFacts } from "./classify.js";
export {
  contentProblems,
  missingProblem,
  objectionsDroppedBy,
  outdatedBy,
  prdPath,
  unreadableKarpathy,
} from "./evidence-rules.js";
export type { Code, Documents, Evidence, RequestFacts } from "./facts.js";
export { hasReached } from "./facts.js";
export type { Gate, Moves, StepId } from "./gates.js";
export { atLeast, gateOf, stepGates, steps, stepsFor } from "./gates.js";
export { checksToRun, judge } from "./judge.js";
export type { Problem } from "./problems.js";
export { advanceCommand, isWaived, nextCommand, transitionCommand } from "./problems.js";
export type { ProofEvent, Reason, Receipt, Waiver } from "./proof.js";
export { Proof } from "./proof.js";
export { afterPassing, issue, waive } from "./record.js";
export type { RepairStatus } from "./repair.js";
export { asRemark, cycleNote, isStopped, repairStatus } from "./repair.js";
export { route } from "./route.js";
export { strayProblems } from "./rules/change.js";
export { needsConfirmation } from "./rules/confirmation.js";
export type { Gap, OpenStep, Outcome } from "./step.js";
export { acceptedOutcome, currentStep, gapsBefore, outcomeOf } from "./step.js";
export type { CheckResult, Observations, Trial } from "./trial.js";
export { awaitsApproval, pendingRuling } from "./trial.js";
export type { TypeFit } from "./type-fit.js";
export { strictestType, typeFit } from "./type-fit.js";
export type { Ruling } from "./verdict.js";
export { documentedVerdict, issuedVerdict } from "./verdict.js";
