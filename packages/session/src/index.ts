export { boundSession, type Presence, readPresenceFile } from "./binding.js";
export {
  type Checkpoint,
  type CheckpointInput,
  checkpointFolder,
  checkpointsOf,
  listCheckpoints,
  namedCheckpoint,
  newestCheckpoint,
  StoredCheckpoint,
  showCheckpoint,
} from "./checkpoints/read.js";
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
export { initWorkspace, type Opened, type OpenOptions, openSession, takeSession } from "./open.js";
export {
  checkPresence,
  clearPresence,
  readPresence,
  setPresence,
  shouldPause,
  writePresence,
} from "./presence.js";
export { olderLayout, type Reconciliation, reconcile } from "./reconcile.js";
export type { Mode, SessionRecord } from "./record.js";
export { actingMode, isLive, isUnattended, readRecord, updateRecord } from "./record.js";
export { filesUnder, findSession, listSessions, newSession, type Session } from "./sessions.js";
