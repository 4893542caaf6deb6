// The part of the kit that needs no test runner.
export { Agent, evidenceText, fillPrd, pinSource, shopFiles, tick } from "./agent.js";
export { type Envelope, type Files, Project } from "./project.js";
export { newSeed, Random } from "./random.js";
export { cleanEnv, type Env, peaksBin, type Run, run, workspaceRoot } from "./run.js";
export { workGroup } from "./work.js";
