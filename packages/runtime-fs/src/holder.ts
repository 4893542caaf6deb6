import { readFileSync, readlinkSync } from "node:fs";
import { errorCode } from "./errors.js";

// A lock's holder is recorded as a name, `<pid>-<start time>-<pid namespace>@<host>`, such as
// `4242-981273-4026531836@laptop`. Only Linux gives the two middle parts; elsewhere they are empty.
const HOLDER = /^([1-9]\d*)-(\d*)-(\d*@.*)$/;

function orNothing(read: () => string): string {
  try {
    return read();
  } catch {
    return "";
  }
}

/** What Linux says of a process. Its start time tells it from a later one with the same pid. */
function processInfo(pid: string): { pid: number; state: string; start: string } {
  const stat = orNothing(() => readFileSync(`/proc/${pid}/stat`, "utf8"));
  // The program's name comes before these fields, in brackets, and may itself hold spaces.
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  return { pid: Number.parseInt(stat, 10), state: fields[0] ?? "", start: fields[19] ?? "" };
}

let own: string | undefined;

/** The name under which this process holds locks. */
export function ownName(): string {
  if (own) return own;
  const self = processInfo("self");
  // A sandbox may show the /proc of its host, where the same pid is another process.
  const start = self.pid === process.pid ? self.start : "";
  const namespace = orNothing(() => readlinkSync("/proc/self/ns/pid")).replace(/\D/g, "");
  const host = orNothing(process.getBuiltinModule("node:os").hostname).replace(/[^\w-]/g, "_");
  own = `${process.pid}-${start}-${namespace}@${host.slice(0, 64)}`;
  return own;
}

export function isHolder(name: string): boolean {
  return HOLDER.test(name);
}

/** Whether a holder is running or suspended. One on another host or in another sandbox cannot be seen. */
export function isKnownAlive(name: string): boolean {
  const [, pid, start, where] = HOLDER.exec(name) ?? [];
  const [, , ownStart, here] = HOLDER.exec(ownName()) ?? [];
  if (!pid || where !== here) return false;
  const found = ownStart ? processInfo(pid) : undefined;
  // Z and X: it has ended, and its parent has not yet collected it.
  if (found?.start) return !/[ZX]/.test(found.state) && (!start || start === found.start);
  try {
    return process.kill(Number(pid), 0);
  } catch (error) {
    return errorCode(error) === "EPERM";
  }
}

/** A holder as a person would look for it: "Process 4242 on laptop". */
export function describeHolder(name: string | undefined): string {
  return name?.replace(/^(\d+)-.*@/, "Process $1 on ") ?? "Another process";
}
