export type { Assignment, HandedOut, Taken } from "./drive/assignment.js";
export { type DriveOptions, planWork } from "./drive/plan.js";
export { type RunOptions, runWork, type Turn } from "./drive/run.js";
export { startWork } from "./drive/start.js";
export { groupBriefing } from "./resume/briefing.js";
export { type GroupList, listWork } from "./resume/list.js";
export type { WorkOption } from "./resume/menu.js";
export { type GroupResume, type ResumeOptions, resumeGroup, resumeWork } from "./resume/resume.js";
