export { withoutBlock } from "./block.js";
export { pointerFiles, rulesFile } from "./files.js";
export type { PlannedWrite } from "./plan.js";
export { type Standards, syncStandards } from "./standards.js";
