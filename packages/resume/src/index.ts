export { type Classification, classify, type ResumeFacts } from "@peaks/gates";
export { briefing } from "./briefing.js";
export { byPriority, progressMark } from "./choose.js";
export { detectResume, type Resume, type ResumeQuery, resumeReport } from "./detect.js";
export { selectRequest } from "./select.js";
