export { type BuiltDag, buildDag } from "./build-dag.js";
export type { Dag } from "./dag.js";
export { type Dispatched, type DispatchOptions, dispatch, reportDone } from "./dispatch.js";
export {
  type BatchStatus,
  batchStatus,
  settleDispatches,
  type Unreported,
  unreported,
} from "./status.js";
export { agentCall, type ToolCall } from "./tool-call.js";
