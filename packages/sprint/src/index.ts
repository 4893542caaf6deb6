export { acceptSprint, repairSprint } from "./accept.js";
export { listSprintCheckpoints } from "./checkpoints.js";
export { pauseSprint } from "./pause.js";
export type { ResumeOptions } from "./resume.js";
export { resumeSprint } from "./resume.js";
export type { SprintSummary } from "./summary.js";
export { sprintSummary, sprintWorktrees } from "./summary.js";
export { describeCheckpoints, describeSprint } from "./text.js";
