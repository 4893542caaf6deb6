import { join } from "node:path";
import {
  type Context,
  type Env,
  exists,
  FORMAT_VERSION,
  layout,
  listFiles,
  orWarn,
  PeaksError,
  type Report,
  readJson,
  remove,
  withLock,
  writeJson,
} from "@peaks/runtime-fs";
import { windowId } from "@peaks/session";
import { type Action, action, hashText } from "@peaks/text";
import * as v from "valibot";
import { endFamily, listProcesses, type Process } from "./processes.js";

/** Where the pool keeps things. `id` is a terminal's. */
export const paths = {
  records: `${layout.runtime}/playwright-sessions`,
  record: (id: string): string => `${paths.records}/${id}.json`,
  profile: (id: string): string => `${layout.runtime}/playwright-userdata/${id}`,
  output: (id: string): string => `${layout.runtime}/playwright-output/${id}`,
  log: (id: string): string => `${paths.output(id)}/server.log`,
};

export const HOST = "127.0.0.1";

const positive = v.pipe(v.number(), v.integer(), v.minValue(1));

const ServerRecord = v.object({
  terminalId: v.string(),
  port: positive,
  browser: v.string(),
  /** Relative to the root, unless it lies outside the project. */
  userDataDir: v.string(),
  /** The profile is kept in memory, and `userDataDir` is not used. */
  isolated: v.optional(v.boolean()),
  startedAt: v.string(),
  pid: positive,
});

export type ServerRecord = v.InferOutput<typeof ServerRecord>;

export type Server = ServerRecord & { url: string };

export function withUrl(record: ServerRecord): Server {
  return { ...record, url: `http://${HOST}:${record.port}/mcp` };
}

function recordIds(root: string): string[] {
  return listFiles(root, paths.records).flatMap((name) => /^(.+)\.json$/.exec(name)?.[1] ?? []);
}

function readServerRecord(root: string, terminalId: string): ServerRecord | undefined {
  const record = readJson(root, paths.record(terminalId), ServerRecord);
  return record && { ...record, terminalId };
}

export function writeRecord(root: string, record: ServerRecord): ServerRecord {
  writeJson(root, paths.record(record.terminalId), { version: FORMAT_VERSION, ...record });
  return record;
}

/**
 * Pids are reused, so a server is known by its arguments: its port, and an output folder in this
 * project or in the place that this project has been moved from.
 */
export function isServer(root: string, record: ServerRecord, { command }: Process): boolean {
  const { port, terminalId } = record;
  const [, output = ""] = command.split(/ --output-dir "?/);
  const end = output.indexOf(join("/", paths.output(terminalId)));
  if (end < 0 || !command.includes(`--port ${port} `)) return false;
  const home = output.slice(0, end);
  return home === root || !exists(home, paths.record(terminalId));
}

function isRunning(root: string, record: ServerRecord, all = listProcesses()): boolean {
  return all.some((each) => each.pid === record.pid && isServer(root, record, each));
}

/** A terminal's record, if its server is still running. */
export function runningServer(root: string, id: string): ServerRecord | undefined {
  const record = readServerRecord(root, id);
  return record && isRunning(root, record) ? record : undefined;
}

export interface Pool {
  running: ServerRecord[];
  dead: ServerRecord[];
  /** Why the other records cannot be read. */
  warnings: string[];
}

export function readPool(root: string): Pool {
  const pool: Pool = { running: [], dead: [], warnings: [] };
  const read = (id: string) => orWarn(pool.warnings, () => readServerRecord(root, id)) ?? [];
  const records = recordIds(root).flatMap(read);
  const all = records.length > 0 ? listProcesses() : [];
  for (const record of records)
    pool[isRunning(root, record, all) ? "running" : "dead"].push(record);
  return pool;
}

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

export function stopCommand(id: string): Action {
  const flag = id.startsWith("-") ? [`--terminal=${id}`] : ["--terminal", id];
  return action("peaks playwright stop", ...flag);
}

/** Tells whether there was a server to end. */
function stopOne(root: string, id: string): Promise<boolean> {
  return withLock(root, paths.record(id), async () => {
    const record = runningServer(root, id);
    if (record) await endFamily(record.pid);
    remove(root, paths.record(id));
    return record !== undefined;
  });
}

function chosenId({ root, env }: Context, given: string | undefined): string {
  const known = recordIds(root);
  // A second server's id may be longer than a terminal's, so an exact match comes first.
  const id = given && known.includes(given) ? given : terminalId(env, given);
  if (known.includes(id)) return id;
  throw new PeaksError("NOT_RUNNING", `The terminal ${id} has no Playwright server.`, {
    nextActions: [action("peaks playwright ls")],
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
  command: Action;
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
    path: paths.record(terminalId),
    command: stopCommand(terminalId),
  }));
}
