export { currentMode, currentSession, ownSession, requireSession } from "./current.js";
export { describeSession, describeSessions } from "./describe.js";
export { readRecord, type SessionRecord, updateRecord } from "./record.js";
export { listSessions, type Session } from "./sessions.js";
export { windowId } from "./window.js";
