export type { Presence } from "./binding.js";
export { boundSession, readPresenceFile } from "./binding.js";
export type { Checkpoint } from "./checkpoints/checkpoint.js";
export { checkpointFolder, checkpointsOf, newestCheckpoint } from "./checkpoints/checkpoint.js";
export { listCheckpoints, namedCheckpoint, showCheckpoint } from "./checkpoints/find.js";
export type { CheckpointInput } from "./checkpoints/save.js";
export { parseReason, saveCheckpoint } from "./checkpoints/save.js";
export {
  asWindow,
  currentMode,
  currentSession,
  namedSession,
  ownSession,
  requireSession,
  windowId,
} from "./current.js";
export { describeSession, describeSessions } from "./describe.js";
export type { Mode } from "./modes.js";
export { actingMode, isUnattended } from "./modes.js";
export type { Opened, OpenOptions } from "./open.js";
export { initWorkspace, openSession } from "./open.js";
export { isLive, takeSession, updateWindow } from "./ownership.js";
export {
  checkPresence,
  clearPresence,
  readPresence,
  setPresence,
  shouldPause,
  writePresence,
} from "./presence.js";
export type { Reconciliation } from "./reconcile.js";
export { olderLayout, reconcile } from "./reconcile.js";
export type { Session, SessionRecord } from "./sessions.js";
export {
  filesUnder,
  findSession,
  listSessions,
  newSession,
  readRecord,
  updateRecord,
} from "./sessions.js";
