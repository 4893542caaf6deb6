import { join } from "node:path";
import { FORMAT_VERSION, layout, listFiles, orWarn, readJson, writeJson } from "@peaks/runtime-fs";
import * as v from "valibot";
import type { Process } from "./processes.js";
import { listProcesses } from "./processes.js";

export const RECORDS: string = `${layout.runtime}/playwright-sessions`;

export const recordPath = (id: string): string => `${RECORDS}/${id}.json`;
export const profileFolder = (id: string): string => `${layout.runtime}/playwright-userdata/${id}`;
export const outputFolder = (id: string): string => `${layout.runtime}/playwright-output/${id}`;

export const HOST = "127.0.0.1";

const positive = v.pipe(v.number(), v.integer(), v.minValue(1));

const ServerRecord = v.object({
  terminalId: v.string(),
  port: positive,
  browser: v.string(),
  /** Relative to the root, unless it lies outside the project. */
  userDataDir: v.string(),
  startedAt: v.string(),
  pid: positive,
});

export type ServerRecord = v.InferOutput<typeof ServerRecord>;

export type Server = ServerRecord & { url: string };

export function withUrl(record: ServerRecord): Server {
  return { ...record, url: `http://${HOST}:${record.port}/mcp` };
}

export function recordIds(root: string): string[] {
  return listFiles(root, RECORDS).flatMap((name) => /^(.+)\.json$/.exec(name)?.[1] ?? []);
}

function readServerRecord(root: string, terminalId: string): ServerRecord | undefined {
  const record = readJson(root, recordPath(terminalId), ServerRecord);
  return record && { ...record, terminalId };
}

export function writeRecord(root: string, record: ServerRecord): ServerRecord {
  writeJson(root, recordPath(record.terminalId), { version: FORMAT_VERSION, ...record });
  return record;
}

/** Pids are reused, so a server is known by its arguments: its port and its own output folder. */
export function isServer(root: string, record: ServerRecord, { command }: Process): boolean {
  const output = join(root, outputFolder(record.terminalId));
  return command.includes(output) && command.includes(`--port ${record.port} `);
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
