import { count, flag, id, type Option, required, type Typed, text } from "../option.js";

/** Every command takes these. */
export const globalOptions = {
  project: text("The project, or a folder in it (default: here)"),
  json: flag("Print one JSON envelope"),
};

export const sessionId: Typed<"string"> = id("Use this session instead of this window's");
export const rid: Typed<"string"> = id(
  "The request (default: the one that is open in this window)",
);
export const reason: Typed<"string"> & { required: true } = required(
  text("Why; it stays on the record"),
);
export const confirm: Typed<"boolean"> = flag("The user has agreed");
export const noRotateOnOuterMismatch: Typed<"boolean"> = flag(
  "Take over the session that another window bound",
);

/** For commands that cut a long list. */
export const all: Typed<"boolean"> = flag("List everything, however long");

export const mode = {
  ...text("full-auto, assisted, swarm or strict"),
  suggestions: ["full-auto", "assisted", "swarm", "strict"],
} satisfies Option;

/** For commands that generate files. The CLI turns `apply` off when `--dry-run` is given. */
export const preview = {
  apply: flag("Write the files"),
  dryRun: flag("Only preview (the default)"),
};

export const wait: Typed<"count"> = count(
  "Seconds to wait for the checks, which then go on without it",
);

/** For commands that try a gate. */
export const gate = {
  confirm,
  reaffirm: text("Why outdated documents still hold"),
  allowIncomplete: flag("Waive the problems present; needs --reason"),
  reason: text(reason.describe),
  wait,
};
