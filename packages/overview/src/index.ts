export type { Card } from "./card.js";
export { type Dashboard, dashboard } from "./dashboard.js";
export { type Document, readDocument } from "./document.js";
export type { GroupView, WdView } from "./groups.js";
export { readNote, searchNotes } from "./notes.js";
export { type Overview, readOverview } from "./overview.js";
export { type CardTarget, type RequestDetail, readRequestDetail } from "./request-detail.js";
export type { Status } from "./standing.js";
export { type Watcher, watchProject } from "./watch.js";
