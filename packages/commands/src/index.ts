export type { Command } from "./command.js";
export type { Reply } from "./handler.js";
export { usageError } from "./handler.js";
export type { Option, Options } from "./option.js";
export { flagName } from "./option.js";
export { failed, loadLinks, runCommand } from "./run.js";
export { table } from "./table/all.js";
export { globalOptions } from "./table/shared.js";
export { warningLines } from "./text.js";
