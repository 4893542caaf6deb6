export { commitMessage } from "./change-control/boundary.js";
export { acceptResume } from "./commands/accept.js";
export { advance } from "./commands/advance.js";
export { abandon, rebase, reopen, retype } from "./commands/amend.js";
export {
  beginImplementation,
  handOver,
  moveRequest,
  passAgreedPrd,
  recordLanding,
  takeUpAgain,
} from "./commands/assign.js";
export { boundary, impact, retention, validate } from "./commands/change-control.js";
export { checkpoint, checkpointSession, pause } from "./commands/checkpoint.js";
export { diff } from "./commands/diff.js";
export { initRequest } from "./commands/init-request.js";
export { unfinishedRequests } from "./commands/linked-requests.js";
export { log } from "./commands/log.js";
export { next } from "./commands/next.js";
export type { ProofReport, ProveQuery } from "./commands/prove.js";
export { prove } from "./commands/prove.js";
export { lintRequest, listRequests, showRequest } from "./commands/read-requests.js";
export { record, recordSession } from "./commands/record.js";
export { recover } from "./commands/recover.js";
export { type Started, start } from "./commands/start.js";
export { tidy } from "./commands/tidy.js";
export { transition } from "./commands/transition.js";
export { typeSanity } from "./commands/type-sanity.js";
export { aggregate, repairs } from "./commands/verdict.js";
export { checkSlice, verifyPipeline } from "./commands/verify.js";
export { asksOf } from "./gate/flags.js";
export { unfinishedError, waiting } from "./gate/try.js";
export type { Addition, Link, LinkedContext } from "./links.js";
export { putCodeBack } from "./put-back.js";
export type { PrintedProblem } from "./refusal.js";
export type { Step, StepData } from "./step.js";
