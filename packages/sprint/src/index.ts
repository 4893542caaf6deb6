export { acceptSprint, repairSprint } from "./accept.js";
export { listSprintCheckpoints } from "./checkpoints.js";
export { pauseSprint } from "./pause.js";
export { type ResumeOptions, resumeSprint } from "./resume.js";
export { describeCheckpoints, describeSprint, type SprintSummary, sprintSummary } from "./text.js";
export { sprintWorktrees } from "./worktrees.js";
