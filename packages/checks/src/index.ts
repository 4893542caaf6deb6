export { type Coverage, watchCoverage } from "./coverage.js";
export { defineChecks } from "./definitions.js";
export { checkNames, findChecks } from "./detect.js";
export { type ProjectFiles, workingFiles } from "./files.js";
export { alteredScripts, packageManager } from "./node-project.js";
export { logTail, runCheck } from "./run.js";
