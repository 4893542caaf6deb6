export { Agent, agentAt, evidenceText, fillPrd, shop, shopFiles } from "./agent.js";
export { type Envelope, type Files, folder, Project, repository } from "./project.js";
export { cleanEnv, peaksBin, type Run, run, workspaceRoot } from "./run.js";
export { workGroup } from "./work.js";
