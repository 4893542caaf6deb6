export { boundSession } from "./binding.js";
export type { Checkpoint } from "./checkpoints/checkpoint.js";
export { checkpointFolder, checkpointsOf, newestCheckpoint } from "./checkpoints/checkpoint.js";
export { listCheckpoints, namedCheckpoint } from "./checkpoints/find.js";
export { showCheckpoint } from "./checkpoints/markdown.js";
export type { CheckpointInput } from "./checkpoints/save.js";
export { parseReason, saveCheckpoint } from "./checkpoints/save.js";
export {
  currentMode,
  currentSession,
  namedSession,
  ownSession,
  requireSession,
} from "./current.js";
export { describeSession, describeSessions } from "./describe.js";
export type { Mode } from "./modes.js";
export { actingMode, isUnattended } from "./modes.js";
export { filesUnder, olderLayout } from "./older-layout.js";
export type { Opened, OpenOptions } from "./open.js";
export { initWorkspace, openSession } from "./open.js";
export { isLive, takeSession } from "./ownership.js";
export {
  checkPresence,
  clearPresence,
  readPresence,
  setPresence,
  writePresence,
} from "./presence.js";
export type { Presence } from "./presence-file.js";
export { readPresenceFile } from "./presence-file.js";
export type { Reconciliation } from "./reconcile.js";
export { reconcile } from "./reconcile.js";
export type { SessionRecord } from "./record.js";
export { readRecord, updateRecord } from "./record.js";
export type { Session } from "./sessions.js";
export { findSession, listSessions, newSession } from "./sessions.js";
export { shouldPause } from "./should-pause.js";
export { updateWindow } from "./update-window.js";
export { asWindow, windowId } from "./window.js";
