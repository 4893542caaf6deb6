import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";

/** Put before a command line, this has cmd.exe wait for a line of input. */
export const WAIT_FOR_JOB = "set /p PEAKS_READY=& ";

/**
 * Puts a process into a job object that kills its members when it is closed, and holds that open
 * until the input ends. 9 is JobObjectExtendedLimitInformation, and 0x2000 at offset 16 is
 * JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE.
 */
const keeperOf = (pid: number): string => `
$ErrorActionPreference = 'Stop'
try {
  Add-Type -Namespace Peaks -Name Job -MemberDefinition '
    [DllImport("kernel32")] public static extern IntPtr CreateJobObjectW(IntPtr security, IntPtr name);
    [DllImport("kernel32")] public static extern bool SetInformationJobObject(IntPtr job, int kind, byte[] info, int size);
    [DllImport("kernel32")] public static extern bool AssignProcessToJobObject(IntPtr job, IntPtr process);'
  $job = [Peaks.Job]::CreateJobObjectW([IntPtr]::Zero, [IntPtr]::Zero)
  $limits = [byte[]]::new(80 + 8 * [IntPtr]::Size)
  $limits[17] = 0x20
  $null = [Peaks.Job]::SetInformationJobObject($job, 9, $limits, $limits.Length)
  $null = [Peaks.Job]::AssignProcessToJobObject($job, (Get-Process -Id ${pid}).Handle)
} finally { 'ready' }
[Console]::In.ReadToEnd()`;

/**
 * Guards the processes of a shell that waits at `WAIT_FOR_JOB`, lets it go on, and gives a function
 * that ends them. Windows has no process groups, and `taskkill` misses a process whose parent has
 * ended. It is all that there is where PowerShell is missing or restricted.
 */
export function guardJob(shell: ChildProcess): () => Promise<unknown> {
  const script = keeperOf(Number(shell.pid));
  const keeper = spawn("powershell", ["-NoProfile", "-NonInteractive", "-Command", script], {
    windowsHide: true,
    stdio: ["pipe", "pipe", "ignore"],
  });
  const ended = once(keeper, "exit").catch(() => {});
  shell.stdin?.on("error", () => {});
  Promise.race([once(keeper.stdout, "data"), ended]).then(() => shell.stdin?.end("1\r\n"));
  return async () => {
    if (shell.exitCode === null) {
      const args = ["/pid", `${shell.pid}`, "/T", "/F"];
      await once(spawn("taskkill", args, { windowsHide: true, stdio: "ignore" }), "exit");
    }
    keeper.kill();
    await ended;
  };
}
