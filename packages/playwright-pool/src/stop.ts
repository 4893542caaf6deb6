import type { Context, Report } from "@peaks/runtime-fs";
import { PeaksError, remove, withLock } from "@peaks/runtime-fs";
import { commandLine } from "@peaks/text";
import { endFamily } from "./processes.js";
import { readPool, recordIds, recordPath, runningServer } from "./records.js";
import { terminalId } from "./terminal.js";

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
    warnings: pool?.damaged.map(({ message }) => message),
  };
}
