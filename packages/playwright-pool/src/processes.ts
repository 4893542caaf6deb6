import { existsSync, readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { errorCode } from "@peaks/runtime-fs";

export interface Process {
  pid: number;
  parent: number;
  /** Its arguments, joined by spaces. */
  command: string;
}

function fromProc(name: string): Process[] {
  try {
    const stat = readFileSync(`/proc/${name}/stat`, "utf8");
    const [state, parent] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    const command = readFileSync(`/proc/${name}/cmdline`, "utf8").replaceAll("\0", " ");
    return state === "Z" ? [] : [{ pid: Number(name), parent: Number(parent), command }];
  } catch {
    // It ended while it was being read, or belongs to someone else.
    return [];
  }
}

const WINDOWS_QUERY =
  "[Console]::OutputEncoding = [Text.Encoding]::UTF8; Get-CimInstance Win32_Process | ForEach-Object { '{0} {1} {2}' -f $_.ProcessId, $_.ParentProcessId, $_.CommandLine }";

/** Every running process. */
export function listProcesses(): Process[] {
  if (existsSync("/proc/self/stat")) {
    return readdirSync("/proc").flatMap((name) => (/^\d+$/.test(name) ? fromProc(name) : []));
  }
  const { execFileSync } = process.getBuiltinModule("node:child_process");
  const [program, ...args]: [string, ...string[]] =
    process.platform === "win32"
      ? ["powershell", "-NoProfile", "-Command", WINDOWS_QUERY]
      : ["ps", "-axww", "-o", "pid=,ppid=,command="];
  const table = execFileSync(program, args, { encoding: "utf8", maxBuffer: Infinity });
  return [...table.matchAll(/^ *(\d+) +(\d+) (.*)/gm)].map(([, pid, parent, command = ""]) => ({
    pid: Number(pid),
    parent: Number(parent),
    command,
  }));
}

/** A process and its descendants, parents first. */
export function family(all: readonly Process[], pid: number): Process[] {
  const members = new Set(all.filter((each) => each.pid === pid));
  for (const member of members) {
    for (const each of all) if (each.parent === member.pid) members.add(each);
  }
  return [...members];
}

function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch (error) {
    if (errorCode(error) !== "ESRCH") throw error;
  }
}

const GRACE_MS = 5000;

/** Waits for processes to end, and gives those that have not. */
async function survivors(processes: readonly Process[]): Promise<Process[]> {
  const commands = new Map(processes.map(({ pid, command }) => [pid, command]));
  for (const deadline = Date.now() + GRACE_MS; ; await sleep(40)) {
    const alive = listProcesses().filter(({ pid, command }) => commands.get(pid) === command);
    if (alive.length === 0 || Date.now() > deadline) return alive;
  }
}

/**
 * Ends a process and its descendants. Only the first is asked, so that a server can close its
 * browser in good order; whatever is left after that is killed.
 */
export async function endFamily(pid: number): Promise<void> {
  const members = family(listProcesses(), pid);
  if (members.length === 0) return;
  signal(pid, "SIGTERM");
  const stubborn = await survivors(members);
  for (const each of stubborn) signal(each.pid, "SIGKILL");
  await survivors(stubborn);
}
