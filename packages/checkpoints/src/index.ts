export {
  type Checkpoint,
  checkpointFolder,
  checkpointsOf,
  newestCheckpoint,
} from "./checkpoint.js";
export { listCheckpoints, namedCheckpoint } from "./find.js";
export { showCheckpoint } from "./markdown.js";
export { type CheckpointInput, parseReason, saveCheckpoint } from "./save.js";
