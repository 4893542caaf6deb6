// The part of the kit that needs no test runner.
export { Agent, evidenceText, fillPrd, shopFiles, tick } from "./agent.js";
export type { Envelope, Files } from "./project.js";
export { Project } from "./project.js";
export { newSeed, Random } from "./random.js";
export type { Env, Run } from "./run.js";
export { cleanEnv, peaksBin, run, workspaceRoot } from "./run.js";
export { workGroup } from "./work.js";
