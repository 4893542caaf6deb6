export { analyze, type Fault, type GraphNode } from "./analyze.js";
export { type Progress, startable } from "./schedule.js";
