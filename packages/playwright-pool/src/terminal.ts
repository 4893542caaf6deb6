import type { Env } from "@peaks/runtime-fs";
import { windowId } from "@peaks/session";
import { hashText } from "@peaks/text";

/** Text as a file name: unsafe characters become `_`, and it is cut to 64. */
function safeName(text: string): string {
  const name = text.slice(0, 64).replace(/[^\p{L}\p{M}\p{N}._-]/gu, "_");
  return /^\.+$/.test(name) ? name.replaceAll(".", "_") : name;
}

/**
 * The name of the caller's terminal. An agent starts a new shell for each command, so its window
 * counts before the parent process does.
 */
export function terminalId(env: Env, given?: string, parentPid: number = process.ppid): string {
  return safeName(
    given ||
      env.TERM_SESSION_ID ||
      (env.WT_SESSION && `wt-${env.WT_SESSION}`) ||
      windowId(env) ||
      `tty-${hashText(`${parentPid}:${env.SSH_TTY ?? ""}`)}`,
  );
}
