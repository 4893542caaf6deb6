export { actions } from "./actions.js";
export {
  type Aggregate,
  aggregateVerdict,
  describeReason,
  type VerdictInput,
} from "./aggregate.js";
export type { Attempt, Consent, Observations } from "./attempt.js";
export { approvesRefactor } from "./attempt.js";
export { kindOf, sibling } from "./check-names.js";
export type { Kind, Point } from "./classify.js";
export { type Classification, classify, type ResumeFacts } from "./classify.js";
export type { Amendment } from "./decide/amend.js";
export { decide, gateFor } from "./decide/decide.js";
export { type Decision, type GateFlags, type Intent, remark } from "./decide/decision.js";
export { steps } from "./documents/vocabulary.js";
export type { Change, Code, Edit, Evidence, Obstacle, RequestFacts, Rules } from "./facts.js";
export { changeId, noCode, prdPath } from "./facts.js";
export { atLeast, type Gate, gates, type StepId, stepGate, stepsFor } from "./gates.js";
export { checksOwed, judge, obstacleAt } from "./judge.js";
export type { EventOf, NewEvent, Reason } from "./ledger/events.js";
export { ChangeLink, LedgerEvent, Policy, Reasons } from "./ledger/events.js";
export type { HistoryEntry } from "./ledger/history.js";
export {
  describeDivergence,
  describeRun,
  describeTests,
  describeWaiver,
  historyOf,
  latestRuns,
} from "./ledger/history.js";
export { mergeLedgers, stampEvents } from "./ledger/merge.js";
export type { RequestState } from "./ledger/state.js";
export { hasBegun, hasReached, isAbandoned, NO_FILES, stateOf } from "./ledger/state.js";
export {
  abandonedProblem,
  isLandingMerge,
  isWaived,
  obstacleProblem,
  type Problem,
  placeOf,
  waivedTests,
} from "./problems.js";
export type { ItemProof } from "./proof/acceptance.js";
export {
  acceptanceOf,
  idsAnsweredBy,
  isAllManual,
  namesOfTests,
  resultsOf,
} from "./proof/acceptance.js";
export type { ListName, TestLists } from "./proof/proof.js";
export {
  byList,
  CheckResult,
  checkStatuses,
  listLabels,
  listMeanings,
  listNames,
  Proof,
  Test,
} from "./proof/proof.js";
export type { ProofVerdict } from "./proof/verdict.js";
export { holds, verdictOf, whyUnproven } from "./proof/verdict.js";
export { route } from "./route.js";
export { checkKey } from "./rules/checks.js";
export { unapproved } from "./rules/confirmation.js";
export {
  contentProblems,
  missingProblem,
  unclearProblems,
  unreadableKarpathy,
} from "./rules/evidence.js";
export { causesOf, changesAskedAbout, itemHashes, outdating, sealEvent } from "./seals.js";
export { type Size, whyNotSmall } from "./small.js";
export { closedStanding, type RequestStatus, type Standing, standingOf } from "./standing.js";
export {
  advanceGate,
  currentStep,
  gapsIn,
  type OpenStep,
  type Outcome,
  outcomeOf,
} from "./step.js";
export { strictestType, type TypeFit, typeFit } from "./type-fit.js";
export {
  cycleLimit,
  documentedVerdict,
  isStopped,
  issuedVerdict,
  type RepairStatus,
  repairStatus,
} from "./verdict.js";
export { lossesAreApproved } from "./weakenings.js";
