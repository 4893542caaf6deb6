import type { Context, Report } from "@peaks/runtime-fs";
import type { Diagnosis } from "./check.js";
import { diagnose } from "./check.js";
import { checkFiles } from "./checks/damage.js";
import { checkHooks, checkSkills } from "./checks/installation.js";
import { checkLocks } from "./checks/locks.js";
import { checkChecks, checkConfig, checkGit, checkNode } from "./checks/tools.js";
import { checkBinding, checkLayout, checkPlaywright } from "./checks/workspace.js";

export interface DoctorOptions {
  /** The absolute path of the shipped skills. Without it, skills are not checked. */
  source?: string;
  nodeVersion?: string;
}

/** Checks the machine and the project. It writes nothing and runs none of the project's commands. */
export function doctor(
  ctx: Context,
  { source, nodeVersion = process.versions.node }: DoctorOptions = {},
): Promise<Report<Diagnosis>> {
  return diagnose(ctx, [
    { id: "node", run: () => checkNode(nodeVersion) },
    { id: "git", run: checkGit },
    { id: "config", run: checkConfig },
    { id: "checks", run: checkChecks },
    { id: "binding", run: checkBinding },
    { id: "files", run: checkFiles },
    { id: "locks", run: checkLocks },
    { id: "layout", run: checkLayout },
    { id: "hooks", run: checkHooks },
    ...(source ? [{ id: "skills", run: () => checkSkills(ctx, source) }] : []),
    { id: "playwright", run: checkPlaywright },
  ]);
}
