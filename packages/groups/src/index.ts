export { groupBriefing } from "./resume/briefing.js";
export { type GroupList, listWork } from "./resume/list.js";
export type { WorkOption } from "./resume/menu.js";
export { type GroupResume, type ResumeOptions, resumeGroup } from "./resume/resume.js";
