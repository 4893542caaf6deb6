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
  updateWindow,
  windowId,
} from "./current.js";
export { describeSession, describeSessions } from "./describe.js";
export type { Mode } from "./modes.js";
export { actingMode, isUnattended } from "./modes.js";
export type { Opened, OpenOptions } from "./open.js";
export { initWorkspace, openSession, takeSession } from "./open.js";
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
export type { SessionRecord } from "./record.js";
export { isLive, readRecord, updateRecord } from "./record.js";
export type { Session } from "./sessions.js";
export { filesUnder, findSession, listSessions, newSession } from "./sessions.js";
