import { existsSync } from "node:fs";
import { join } from "node:path";
import { layout } from "@peaks/runtime-fs";
import { withFlags, without } from "./runner.js";

/** A Node program that runs no tests, but has to be steered for its result to mean anything. */
interface Tool {
  /** Matches the path of its script. */
  script: RegExp;
  steer(args: string[], top: string): string[];
}

/** Matches the definition of a check that may start one of `tools`. */
export const mayUseTool: RegExp = /prettier|biome|\s(-w|--watch)\b/;

// The formatters do not read the `.gitignore` by which peaks' working folders ignore themselves,
// and would complain of files that are no part of any change.
export const tools: readonly Tool[] = [
  { script: /\/bin\/(vue-)?tsc(\.js)?$/, steer: (args) => without(args, /^(-w|--watch)$/) },
  {
    script: /\/prettier\/(bin\/prettier\.c?js|bin-prettier\.js)$/,
    steer: (args) =>
      args.some((arg) => /^(-[cl]|--check|--list-different)$/.test(arg))
        ? [...args, `!**/${layout.runtime}/**`, `!**/${layout.memory}/**`, "!.worktrees/**"]
        : args,
  },
  {
    script: /\/@biomejs\/biome\/bin\/biome$/,
    steer: (args, top) =>
      /^(check|ci|format|lint)$/.test(args[0] ?? "") && existsSync(join(top, ".gitignore"))
        ? withFlags(
            without(args, undefined, /^--vcs-(enabled|client-kind|use-ignore-file)$/),
            "--vcs-enabled=true",
            "--vcs-client-kind=git",
            "--vcs-use-ignore-file=true",
          )
        : args,
  },
];
