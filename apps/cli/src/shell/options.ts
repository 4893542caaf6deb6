import type { Option, Options } from "./command.js";

/** Every command takes these. */
export const globalOptions = {
  project: { type: "string", describe: "The project, or a folder in it (default: here)" },
  json: { type: "boolean", describe: "Print one JSON envelope" },
} as const satisfies Options;

export const sessionId = {
  type: "string",
  id: true,
  describe: "Use this session instead of this window's",
} as const satisfies Option;

/** For commands that generate files. The shell turns `apply` off when `--dry-run` is given. */
export const preview = {
  apply: { type: "boolean", describe: "Write the files" },
  dryRun: { type: "boolean", describe: "Only preview (the default)" },
} as const satisfies Options;

/** For commands that cut a long list. */
export const all = {
  type: "boolean",
  describe: "List everything, however long",
} as const satisfies Option;
