import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { chmodSync, closeSync, openSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import {
  type Context,
  errorMessage,
  exists,
  makeFolder,
  PeaksError,
  readText,
  remove,
  withLock,
} from "@peaks/runtime-fs";
import { redact } from "@peaks/text";
import type { ServerRecord } from "./pool.js";
import { HOST, isServer, paths, readPool, stopCommand, writeRecord } from "./pool.js";
import { endFamily, family, listProcesses } from "./processes.js";
import { type Launcher, PINNED_SERVER } from "./programs.js";
import { serverEnvironment } from "./settings.js";

/** Long enough for a first download on a slow line. */
const READY_WITHIN_MS = 180_000;

/** Where a server is to run: its terminal, port and browser profile. */
export type Seat = Omit<ServerRecord, "pid">;

type Launched = Promise<ServerRecord | undefined>;

async function spawnServer(ctx: Context, launcher: Launcher, seat: Seat): Promise<ChildProcess> {
  const { root } = ctx;
  const { terminalId, port, userDataDir, isolated } = seat;
  for (const folder of ownFolders(seat)) chmodSync(makeFolder(root, folder), 0o700);
  const output = join(root, paths.output(terminalId));
  const args = [
    ...launcher.args,
    ...["--port", `${port}`, "--host", HOST],
    // Some versions accept only the name `localhost` unless told otherwise.
    ...["--allowed-hosts", `${HOST}:${port},localhost:${port}`],
    ...(isolated ? ["--isolated"] : ["--user-data-dir", resolve(root, userDataDir)]),
    ...["--output-dir", output],
  ];
  remove(root, paths.log(terminalId));
  // A pipe would break when peaks exits, so the server writes to a file.
  const log = openSync(join(root, paths.log(terminalId)), "ax");
  const child = process.getBuiltinModule("node:child_process").spawn(launcher.program, args, {
    // The server uploads only files under its working folder.
    cwd: root,
    env: serverEnvironment(ctx),
    stdio: ["ignore", log, log],
    detached: true,
    windowsHide: true,
  });
  closeSync(log);
  child.unref();
  await once(child, "spawn");
  return child;
}

function ownFolders({ terminalId, userDataDir, isolated }: Seat): string[] {
  const profile = paths.profile(terminalId);
  return [paths.output(terminalId), ...(userDataDir === profile && !isolated ? [profile] : [])];
}

const hasEnded = (child: ChildProcess): boolean => (child.exitCode ?? child.signalCode) !== null;

function startFailure(cause: string, log: string, { downloads }: Launcher): PeaksError {
  const output = redact(log).trim().slice(-1500);
  const hint = ` It comes through npx, whose first fetch of ${PINNED_SERVER} needs the network.`;
  const message = `The Playwright server ${cause}.${downloads ? hint : ""}${output && ` It said:\n${output}`}`;
  return new PeaksError("PLAYWRIGHT_START_FAILED", message);
}

/** Whether a port is free at this moment. Only the server's own bind settles who gets it. */
function isFree(port: number): Promise<boolean> {
  // Loaded here, so that listing and stopping servers do without it.
  const { createServer } = process.getBuiltinModule("node:net");
  return new Promise((resolve) => {
    const probe = createServer((socket) => socket.destroy());
    probe.once("error", () => resolve(false));
    probe.listen(port, HOST, () => probe.close(() => resolve(true)));
  });
}

/** Whether a port and terminal id are free. Throws if another server uses the browser profile. */
async function isVacant(root: string, seat: Seat): Promise<boolean> {
  const others = readPool(root).running;
  if (others.some(({ port, terminalId }) => port === seat.port || terminalId === seat.terminalId))
    return false;
  const owner = others.find(({ userDataDir }) => userDataDir === seat.userDataDir);
  if (!owner) return isFree(seat.port);
  const message = `The profile ${seat.userDataDir} is in use by the server on port ${owner.port}.`;
  throw new PeaksError("CONFLICT", message, { nextActions: [stopCommand(owner.terminalId)] });
}

/**
 * Starts a server, and waits until it listens. Gives `undefined` if its port is taken. A start that
 * fails leaves no process, record or new folder.
 */
export async function launch(ctx: Context, launcher: Launcher, seat: Seat): Launched {
  const [{ root }, id] = [ctx, seat.terminalId];
  const created = ownFolders(seat).filter((folder) => !exists(root, folder));
  let child: ChildProcess | undefined;
  const abandon = async (): Promise<undefined> => {
    if (child?.pid && !hasEnded(child)) await endFamily(child.pid);
    for (const path of [paths.record(id), paths.log(id), ...created]) remove(root, path);
  };
  const fail = async (error: unknown): Promise<never> => {
    await abandon();
    if (error instanceof PeaksError) throw error;
    throw startFailure("could not be run", errorMessage(error), launcher);
  };

  async function listening(server: ChildProcess, record: ServerRecord): Launched {
    for (const deadline = Date.now() + READY_WITHIN_MS; ; await sleep(20)) {
      const ended = hasEnded(server);
      const log = readText(root, paths.log(id)) ?? "";
      if (ended && log.includes("EADDRINUSE")) return abandon();
      const status = server.signalCode ?? `status ${server.exitCode}`;
      if (ended) throw startFailure(`ended at start (${status})`, log, launcher);
      if (log.includes("Listening on")) break;
      if (Date.now() > deadline) throw startFailure("did not listen in time", log, launcher);
    }
    // Under `npx` the server is a grandchild, and the wrappers end when it does.
    const members = family(listProcesses(), record.pid);
    const own = members.findLast((each) => isServer(root, record, each));
    return own && own.pid !== record.pid ? writeRecord(root, { ...record, pid: own.pid }) : record;
  }

  // The lock keeps this project's terminals from choosing one port. If another project takes it
  // first, the server fails to bind.
  const record = await withLock(root, paths.records, async () => {
    if (!(await isVacant(root, seat))) return undefined;
    try {
      child = await spawnServer(ctx, launcher, seat);
      // It is recorded at once, so that it can be stopped even if peaks is killed while waiting.
      return writeRecord(root, { ...seat, pid: Number(child.pid) });
    } catch (error) {
      return fail(error);
    }
  });
  return child && record && listening(child, record).catch(fail);
}
