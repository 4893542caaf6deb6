import { type Action, action, oneLine } from "@peaks/text";
import type { RequestType, Role, State } from "./documents/vocabulary.js";

export const actions = {
  next: (id: string): Action => action("peaks next", "--rid", id),
  advance: (id: string): Action => action("peaks advance", "--rid", id),
  accept: (id: string): Action => action("peaks resume", "--accept", "--rid", id),
  initRole: (id: string, role: Role, ...flags: string[]): Action =>
    action("peaks request init", "--role", role, "--id", id, ...flags, "--apply"),
  transition: (id: string, role: Role, state: State): Action =>
    action("peaks request transition", id, "--role", role, "--state", state),
  retype: (id: string, type: RequestType): Action =>
    action("peaks request retype", id, "--type", type, "--reason", "to fit the changed files"),
  rebase: (id: string, ref: string): Action =>
    action(
      "peaks request rebase",
      id,
      "--base-ref",
      ref,
      "--reason",
      "to count its changes afresh",
    ),
  reopen: (id: string, reason = "the user wants another try"): Action =>
    action("peaks request reopen", id, "--reason", oneLine(reason), "--confirm"),
  diff: (id: string): Action => action("peaks request diff", id),
};
