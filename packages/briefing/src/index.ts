export { age } from "./age.js";
export { type Briefing, layoutBriefing, type Option, type Row } from "./layout.js";
export { columns, wrap } from "./width.js";
