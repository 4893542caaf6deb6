export { type ArchiveOptions, archiveChange } from "./archive.js";
export { changeIds } from "./change.js";
export { type OptInChoice, optIn, shouldAskOptIn } from "./opt-in.js";
export { changeFolder } from "./paths.js";
export { type ChangeSummary, changeToRd, listChanges, showChange } from "./read.js";
export { type RenderOptions, renderChange } from "./render.js";
export { describeIssue } from "./rules.js";
export { initOpenSpec } from "./setup.js";
export { readinessIssues, type ValidateOptions, validateChange } from "./validate.js";
