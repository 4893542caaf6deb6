export type { PlannedWrite } from "./plan.js";
export { type Standards, syncStandards } from "./standards.js";
