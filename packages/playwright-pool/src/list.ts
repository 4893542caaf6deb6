import type { Context, Report } from "@peaks/runtime-fs";
import type { Server } from "./records.js";
import { readPool, recordPath, withUrl } from "./records.js";
import { stopCommand } from "./stop.js";

export interface DeadRecord {
  terminalId: string;
  path: string;
  /** Clears the record. */
  command: string;
}

/** This project's running servers. */
export function listServers({ root }: Context): Report<{ sessions: Server[] }> {
  const { running, damaged } = readPool(root);
  return {
    data: { sessions: running.map(withUrl) },
    warnings: damaged.map(({ message }) => message),
  };
}

/** The records whose process has ended, or whose pid belongs to another program. */
export function deadRecords({ root }: Context): DeadRecord[] {
  return readPool(root).dead.map(({ terminalId }) => ({
    terminalId,
    path: recordPath(terminalId),
    command: stopCommand(terminalId),
  }));
}
