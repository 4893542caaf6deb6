import { commandLine, oneLine } from "@peaks/text";
import type { RequestType, Role, State } from "./documents/vocabulary.js";

/** Something to run next. It stays data until it is printed. */
export interface Action {
  /** The program and its subcommand, such as `peaks request reopen`. */
  command: string;
  args: string[];
}

const action = (command: string, ...args: string[]): Action => ({ command, args });

export function withArgs({ command, args }: Action, ...more: string[]): Action {
  return {
    command,
    args: [...args, ...more.filter((arg) => !arg.startsWith("--") || !args.includes(arg))],
  };
}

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

/** An action as a line that runs as printed. */
export function printAction({ command, args }: Action): string {
  return commandLine(...command.split(" "), ...args);
}
