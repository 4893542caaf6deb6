export { type Classification, classify, type ResumeFacts } from "@peaks/gates";
export { briefing } from "./briefing.js";
export { byPriority, progressMark } from "./choose.js";
export type { Resume, ResumeQuery } from "./detect.js";
export { detectResume, resumeReport } from "./detect.js";
export { selectRequest } from "./select.js";
