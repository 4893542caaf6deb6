import type { Context } from "@peaks/runtime-fs";
import { fileInfo, findWorkTree } from "@peaks/runtime-fs";
import { askRepository } from "../files/list.js";

const DAY_MS = 86_400_000;

function daysSince(ctx: Context, ms: number): number {
  return Math.max(0, (ctx.now().getTime() - ms) / DAY_MS);
}

/** The earliest author or commit time in a `git log`. A rebase resets only the commit time. */
function earliestLogged(ctx: Context, args: string[]): number | undefined {
  const log = ["--literal-pathspecs", "log", "--no-show-signature", "--format=%at %ct", ...args];
  const output = askRepository(ctx, log);
  if (!output) return undefined;
  return output
    .split(/\s+/)
    .reduce((least, time) => Math.min(least, Number(time) * 1000), Infinity);
}

/** The age of the project's oldest commit, if it has one. */
export function historyDays(ctx: Context): number | undefined {
  // A project in a subfolder is as old as the commits that touch that folder.
  const isTop = findWorkTree(ctx.root) === ctx.root;
  const time = earliestLogged(ctx, isTop ? [] : ["--", "."]);
  return time === undefined ? undefined : daysSince(ctx, time);
}

/** Whole days since a file changed: by git if it is committed, since a clone resets file times. */
export function fileAgeDays(ctx: Context, path: string): number | null {
  const time = earliestLogged(ctx, ["-1", "--", path]) ?? fileInfo(ctx.root, path)?.mtimeMs;
  return time === undefined ? null : Math.floor(daysSince(ctx, time));
}
