export { type Accepted, acceptSprint, repairSprint } from "./accept.js";
export type { SprintBriefing } from "./briefing.js";
export { type CheckpointList, listSprintCheckpoints } from "./checkpoints.js";
export type { NextAction } from "./next.js";
export { type Paused, type PauseOptions, pauseSprint } from "./pause.js";
export { type ResumeOptions, resumeSprint, type SprintResume } from "./resume.js";
export { type SprintSummary, sprintSummary, sprintWorktrees } from "./summary.js";
export { describeCheckpoints, describeSprint } from "./text.js";
