import { findChecks, workingFiles } from "@peaks/checks";
import { askGit } from "@peaks/git";
import type { Context } from "@peaks/runtime-fs";
import { exists, findProgram, findWorkTree, layout, readConfig } from "@peaks/runtime-fs";
import type { Finding, Result } from "../check.js";

const OLDEST_NODE = "20.19";

export function checkNode(version: string): Result {
  const old = version.localeCompare(OLDEST_NODE, "en", { numeric: true }) < 0;
  const message = `Node ${version} is too old. Install ${OLDEST_NODE} or later.`;
  return { fine: `Node ${version}`, findings: old ? [{ message }] : [] };
}

function gitFinding(ctx: Context): Finding | undefined {
  if (!findProgram(ctx.env, "git")) return { message: "git is not on the PATH. Install it." };
  if (!findWorkTree(ctx.root))
    return {
      warning: true,
      message: "This is no git repository, and gates need one: run `git init`.",
    };
  if (askGit(ctx, ["rev-parse", "--show-toplevel"]) !== undefined) return undefined;
  return { message: "git cannot read this repository. `git status` says why." };
}

export function checkGit(ctx: Context): Result {
  const finding = gitFinding(ctx);
  if (finding) return { fine: "", findings: [finding] };
  return { fine: askGit(ctx, ["--version"]) ?? "git", findings: [] };
}

export function checkConfig({ root }: Context): Result {
  readConfig(root);
  const fine = exists(root, layout.config) ? `${layout.config} is valid` : "The defaults apply";
  return { fine, findings: [] };
}

const builtIn = new Set("cd echo exit export set source test true false if for exec".split(" "));

/** The program that a command line starts with, where that can be told without a shell. */
function programOf(command: string): string | undefined {
  const word = command
    .trim()
    .split(/\s+/)
    .find((each) => !/^\w+=\S*$/.test(each));
  const plain = word && /^[\w./-]+$/.test(word) && !/=["']/.test(command.split(word)[0] ?? "");
  return plain && !builtIn.has(word) && word !== "." ? word : undefined;
}

/** Looks for each check's program. It runs none of them. */
export function checkChecks({ root, env }: Context): Result {
  const checks = findChecks(workingFiles(root), readConfig(root));
  const commands = Object.entries(checks);
  const isThere = (program: string): boolean =>
    program.includes("/")
      ? exists(root, program)
      : exists(root, `node_modules/.bin/${program}`) || findProgram(env, program) !== undefined;
  const findings = commands.flatMap(([name, command]): Finding | [] => {
    const program = programOf(command);
    if (!program || isThere(program)) return [];
    return {
      message: `The ${name} check needs ${program}, which is not found. Install it, or set checks.${name} in ${layout.config}.`,
    };
  });
  if (!checks.test) {
    const message = `No test command was found, and features and bugfixes need one. Set checks.test in ${layout.config}.`;
    findings.push({ warning: true, message });
  }
  return { fine: commands.map(([name, command]) => `${name}: ${command}`).join("\n"), findings };
}
