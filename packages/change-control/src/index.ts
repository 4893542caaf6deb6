export type { Boundary } from "./boundary.js";
export { handoffText } from "./handoff.js";
export { type Impact, impactOf } from "./impact.js";
export { recordBoundary, recordImpact } from "./records.js";
export { hasRetention, type Retention, recordRetention, retentionPath } from "./retention.js";
export { addToTimeline } from "./timeline.js";
