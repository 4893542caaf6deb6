import { askGit } from "@peaks/git";
import type { Context, Report } from "@peaks/runtime-fs";
import { exists, findProgram, findWorkTree, layout, readConfig } from "@peaks/runtime-fs";
import { checkChecks } from "./checks.js";
import { checkFiles } from "./damage.js";
import { type Diagnosis, diagnose, type Examined, type Probe } from "./diagnose.js";
import { checkHosts } from "./hosts.js";
import { checkHooks, checkSkills } from "./installation.js";
import { checkBinding, checkLayout, checkLocks, checkPlaywright } from "./workspace.js";

const OLDEST_NODE = "20.19";

function checkNode(version: string): Examined {
  const old = version.localeCompare(OLDEST_NODE, "en", { numeric: true }) < 0;
  const message = `Node ${version} is too old. Install ${OLDEST_NODE} or later.`;
  return { fine: `Node ${version}`, symptoms: old ? [{ message }] : [] };
}

function checkGit(ctx: Context): Examined {
  if (!findProgram(ctx.env, "git")) return { message: "git is not on the PATH. Install it." };
  const noRepository = "This is no git repository, and gates need one: run `git init`.";
  if (!findWorkTree(ctx.root)) return { warning: true, message: noRepository };
  if (askGit(ctx, ["rev-parse", "--show-toplevel"]) === undefined)
    return { message: "git cannot read this repository. `git status` says why." };
  return { fine: askGit(ctx, ["--version"]) ?? "git", symptoms: [] };
}

function checkConfig({ root }: Context): Examined {
  readConfig(root);
  const fine = exists(root, layout.config) ? `${layout.config} is valid` : "The defaults apply";
  return { fine, symptoms: [] };
}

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
  const probes: Record<string, Probe> = {
    node: () => checkNode(nodeVersion),
    git: checkGit,
    config: checkConfig,
    checks: checkChecks,
    binding: checkBinding,
    files: checkFiles,
    locks: checkLocks,
    layout: checkLayout,
    hooks: () => checkHooks(ctx, source),
    hosts: checkHosts,
    ...(source && { skills: () => checkSkills(ctx, source) }),
    playwright: checkPlaywright,
  };
  return diagnose(ctx, Object.entries(probes));
}
