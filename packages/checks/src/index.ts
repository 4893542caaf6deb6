export { type Coverage, parseLcov, watchCoverage } from "./coverage.js";
export { defineChecks } from "./definitions.js";
export { type CheckName, checkNames, findChecks } from "./detect.js";
export { type ProjectFiles, workingFiles } from "./files.js";
export { alteredScripts, packageManager } from "./node-project.js";
export { type CheckRun, type CheckStatus, logTail, runCheck } from "./run.js";
