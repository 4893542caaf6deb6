import type { Option, Options } from "./command.js";

/** Every command takes these. */
export const globalOptions = {
  project: { type: "string", describe: "The project, or a folder in it (default: here)" },
  json: { type: "boolean", describe: "Print one JSON envelope" },
} as const satisfies Options;

/** A required word of the command line, such as the title in `peaks work add <group> <title>`. */
export const argument = { type: "string", positional: true, required: true } as const;

export const sessionId = {
  type: "string",
  id: true,
  describe: "Use this session instead of this window's",
} as const satisfies Option;

/** For commands that generate files. The CLI turns `apply` off when `--dry-run` is given. */
export const preview = {
  apply: { type: "boolean", describe: "Write the files" },
  dryRun: { type: "boolean", describe: "Only preview (the default)" },
} as const satisfies Options;

/** For commands that cut a long list. */
export const all = {
  type: "boolean",
  describe: "List everything, however long",
} as const satisfies Option;

export const rid = {
  type: "string",
  id: true,
  describe: "The request (default: the one that is open in this window)",
} as const satisfies Option;

export const mode = {
  type: "string",
  describe: "full-auto, assisted, swarm or strict",
  suggestions: ["full-auto", "assisted", "swarm", "strict"],
} as const satisfies Option;

export const reason = {
  type: "string",
  required: true,
  describe: "Why; it stays on the record",
} as const satisfies Option;

export const confirm = {
  type: "boolean",
  describe: "The user has agreed",
} as const satisfies Option;

/** For commands that try a gate. */
export const gate = {
  confirm,
  reaffirm: { type: "string", describe: "Why outdated documents still hold" },
  allowIncomplete: { type: "boolean", describe: "Waive the problems present; needs --reason" },
  reason: { type: "string", describe: reason.describe },
} as const satisfies Options;

export const noRotateOnOuterMismatch = {
  type: "boolean",
  describe: "Take over the session that another window bound",
} as const satisfies Option;
