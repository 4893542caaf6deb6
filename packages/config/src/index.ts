export { parseConfig, readConfig } from "./read.js";
export { type Checks, Config, FileClasses } from "./schema.js";
