export { briefing } from "./briefing.js";
export { byPriority, progressMark } from "./choose.js";
export {
  type Classification,
  classify,
  type Kind,
  type Point,
  type ResumeFacts,
} from "./classify.js";
export { detectResume, type Resume, type ResumeQuery, resumeReport } from "./detect.js";
export { selectRequest } from "./select.js";
