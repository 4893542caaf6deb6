export type { Presence } from "./binding.js";
export { boundSession, readPresenceFile } from "./binding.js";
export type { Checkpoint, CheckpointInput } from "./checkpoints/read.js";
export {
  checkpointFolder,
  checkpointsOf,
  listCheckpoints,
  namedCheckpoint,
  newestCheckpoint,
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
export type { Mode, SessionRecord } from "./record.js";
export { actingMode, isLive, isUnattended, readRecord, updateRecord } from "./record.js";
export type { Session } from "./sessions.js";
export { filesUnder, findSession, listSessions, newSession } from "./sessions.js";
