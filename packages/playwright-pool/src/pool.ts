import type { Context, Env, Report } from "@peaks/runtime-fs";
import { PeaksError, remove, withLock } from "@peaks/runtime-fs";
import { windowId } from "@peaks/session";
import { commandLine, hashText } from "@peaks/text";
import { endFamily } from "./processes.js";
import type { Server } from "./records.js";
import { readPool, recordIds, recordPath, runningServer, withUrl } from "./records.js";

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

export interface StopOptions {
  terminal?: string;
  all?: boolean;
}

export interface Stopped {
  /** The terminal ids whose servers were ended. */
  stopped: string[];
  /** Those whose servers had ended already, so that only a record was left. */
  cleared: string[];
}

export function stopCommand(id: string): string {
  const flag = id.startsWith("-") ? [`--terminal=${id}`] : ["--terminal", id];
  return commandLine("peaks", "playwright", "stop", ...flag);
}

/** Tells whether there was a server to end. */
function stopOne(root: string, id: string): Promise<boolean> {
  return withLock(root, recordPath(id), async () => {
    const record = runningServer(root, id);
    if (record) await endFamily(record.pid);
    remove(root, recordPath(id));
    return record !== undefined;
  });
}

function chosenId({ root, env }: Context, given: string | undefined): string {
  const known = recordIds(root);
  // A second server's id may be longer than a terminal's, so an exact match comes first.
  const id = given && known.includes(given) ? given : terminalId(env, given);
  if (known.includes(id)) return id;
  throw new PeaksError("NOT_RUNNING", `The terminal ${id} has no Playwright server.`, {
    nextActions: ["peaks playwright ls"],
  });
}

/** Ends servers and their browsers, and keeps the profiles. A pid that has been reused is left alone. */
export async function stopServers(
  ctx: Context,
  { terminal, all }: StopOptions = {},
): Promise<Report<Stopped>> {
  const pool = all ? readPool(ctx.root) : undefined;
  const ids = pool
    ? [...pool.running, ...pool.dead].map((record) => record.terminalId)
    : [chosenId(ctx, terminal)];
  const ended = await Promise.all(ids.map((id) => stopOne(ctx.root, id)));
  return {
    data: { stopped: ids.filter((_, at) => ended[at]), cleared: ids.filter((_, at) => !ended[at]) },
    warnings: pool?.warnings,
  };
}

export interface DeadRecord {
  terminalId: string;
  path: string;
  /** Clears the record. */
  command: string;
}

/** This project's running servers. */
export function listServers({ root }: Context): Report<{ sessions: Server[] }> {
  const { running, warnings } = readPool(root);
  return { data: { sessions: running.map(withUrl) }, warnings };
}

/** The records whose process has ended, or whose pid belongs to another program. */
export function deadRecords({ root }: Context): DeadRecord[] {
  return readPool(root).dead.map(({ terminalId }) => ({
    terminalId,
    path: recordPath(terminalId),
    command: stopCommand(terminalId),
  }));
}
