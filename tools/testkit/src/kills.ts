import * as fs from "node:fs";
import { join } from "node:path";
import type { Project } from "./project.js";
import { peaksBin, run } from "./run.js";
import { folder } from "./temporary.js";

/** Kills the CLI before its nth step: a write, or a git command that changes something. */
const preload = `const [fs, processes] = [require("node:fs"), require("node:child_process")];
let left = Number(process.env.DIE_AT_STEP);
const step = () => --left === 0 && process.kill(process.pid, "SIGKILL");
const [{ renameSync }, { spawnSync }] = [fs, processes];
const writes = /^(commit|merge|update-index|update-ref|read-tree|branch|fetch|push|worktree)$/;
fs.renameSync = (...args) => (step(), renameSync(...args));
processes.spawnSync = (program, args, options) => {
  const isStep = !args.includes("list") && !options.env.GIT_INDEX_FILE && args.some((arg) => writes.test(arg));
  if (isStep) step();
  return spawnSync(program, args, options);
};`;

/** A dead process's locks and temporary files clear after some seconds, which a test need not wait for. */
function ageLocks(root: string): void {
  for (const entry of fs.readdirSync(root, { recursive: true, withFileTypes: true }))
    if (/\.(lock|tmp)$/.test(entry.name)) fs.utimesSync(join(entry.parentPath, entry.name), 0, 0);
}

/**
 * Runs a command again and again from the same start, killed one step later each time, and has `check`
 * look after each. `others` are further folders to set back. Gives the number of steps.
 */
export async function killedAtEachStep(
  project: Project,
  args: string[],
  check: (step: number) => Promise<void>,
  others: Project[] = [],
): Promise<number> {
  const store = folder({ "kill.cjs": preload }).root;
  const places = [project, ...others].map(({ root }, at) => ({
    root,
    copy: join(store, String(at)),
  }));
  const copying = { recursive: true, preserveTimestamps: true, verbatimSymlinks: true };
  for (const { root, copy } of places) fs.cpSync(root, copy, copying);
  for (let step = 1; ; step++) {
    const env = { ...project.env, DIE_AT_STEP: String(step) };
    const { status } = await run(
      process.execPath,
      ["-r", join(store, "kill.cjs"), peaksBin, ...args],
      { cwd: project.root, env },
    );
    if (status === 0 || status === 1) return step - 1;
    ageLocks(project.root);
    await check(step);
    for (const { root, copy } of places) {
      fs.rmSync(root, { recursive: true, maxRetries: 3 });
      fs.cpSync(copy, root, copying);
    }
  }
}
