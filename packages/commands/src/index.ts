export { type Command, helpGroups } from "./command.js";
export { type Reply, usageError } from "./handler.js";
export { flagName, type Option, type Options } from "./option.js";
export { failed, loadLinks, runCommand } from "./run.js";
export { table } from "./table/all.js";
export { globalOptions } from "./table/shared.js";
export { warningLines } from "./text.js";
