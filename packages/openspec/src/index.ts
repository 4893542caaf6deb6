export { type ArchiveOptions, archiveChange } from "./archive.js";
export { changeFolder, changeIds } from "./change.js";
export { type ChangeSummary, changeToRd, listChanges, showChange } from "./read.js";
export { type RenderOptions, renderChange } from "./render.js";
export { describeIssue } from "./rules.js";
export { initOpenSpec, type OptInChoice, optIn, shouldAskOptIn } from "./setup.js";
export { readinessIssues, type ValidateOptions, validateChange } from "./validate.js";
