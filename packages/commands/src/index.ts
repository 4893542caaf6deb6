export type { Command, Option, Options, Reply } from "./command.js";
export { flagName, usageError } from "./command.js";
export { globalOptions } from "./options.js";
export { failed, runCommand } from "./run.js";
export { table } from "./table.js";
export { warningLines } from "./text.js";
