export type { CliContext, Command, Option, Options, Reply } from "./command.js";
export { flagName, usageError } from "./command.js";
export { loadLinks } from "./links/load.js";
export { globalOptions } from "./options.js";
export { table } from "./table.js";
export { problemLines, warningLines } from "./text.js";
