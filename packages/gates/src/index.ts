export {
  type Aggregate,
  aggregateVerdict,
  describeReason,
  type MutationReport,
  type SourceReport,
  type VerdictInput,
} from "./aggregate.js";
export {
  contentProblems,
  missingProblem,
  objectionsDroppedBy,
  outdatedBy,
  prdPath,
  unreadableKarpathy,
} from "./evidence-rules.js";
export {
  type Code,
  type Documents,
  type Evidence,
  hasReached,
  type RequestFacts,
} from "./facts.js";
export {
  atLeast,
  type Gate,
  gateOf,
  gates,
  type Moves,
  type StepId,
  stepGates,
  steps,
  stepsFor,
} from "./gates.js";
export { checksToRun, judge } from "./judge.js";
export {
  advanceCommand,
  isWaived,
  nextCommand,
  type Problem,
  transitionCommand,
} from "./problems.js";
export { Proof, type ProofEvent, type Reason, type Receipt, type Waiver } from "./proof.js";
export { afterPassing, issue, waive } from "./record.js";
export { asRemark, cycleNote, isStopped, type RepairStatus, repairStatus } from "./repair.js";
export { type RouteStep, route } from "./route.js";
export { strayProblems } from "./rules/change.js";
export { needsConfirmation } from "./rules/confirmation.js";
export {
  acceptedOutcome,
  currentStep,
  type Gap,
  gapsBefore,
  type OpenStep,
  type Outcome,
  outcomeOf,
} from "./step.js";
export {
  awaitsApproval,
  type CheckResult,
  type Observations,
  pendingRuling,
  type Trial,
} from "./trial.js";
export { strictestType, type TypeFit, typeFit } from "./type-fit.js";
export { documentedVerdict, issuedVerdict, type Ruling } from "./verdict.js";
