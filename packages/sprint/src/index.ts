export { acceptSprint, repairSprint } from "./accept.js";
export { listSprintCheckpoints } from "./checkpoints.js";
export { pauseSprint } from "./pause.js";
export type { ResumeOptions } from "./resume.js";
export { resumeSprint } from "./resume.js";
export type { SprintSummary } from "./text.js";
export { describeCheckpoints, describeSprint, sprintSummary } from "./text.js";
export { sprintWorktrees } from "./worktrees.js";
