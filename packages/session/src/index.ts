export { boundSession } from "./binding.js";
export {
  currentMode,
  currentSession,
  namedSession,
  ownSession,
  requireSession,
} from "./current.js";
export { describeSession, describeSessions } from "./describe.js";
export { actingMode, isUnattended, type Mode, modes } from "./modes.js";
export { olderLayout } from "./older-layout.js";
export { initWorkspace, type Opened, type OpenOptions, openSession } from "./open.js";
export { isLive, takeSession } from "./ownership.js";
export {
  checkPresence,
  clearPresence,
  readPresence,
  setPresence,
  writePresence,
} from "./presence.js";
export { type Presence, readPresenceFile } from "./presence-file.js";
export { reconcile } from "./reconcile.js";
export { readRecord, type SessionRecord, updateRecord } from "./record.js";
export { listSessions, type Session } from "./sessions.js";
export { shouldPause } from "./should-pause.js";
export { updateWindow } from "./update-window.js";
export { asWindow, windowId } from "./window.js";
