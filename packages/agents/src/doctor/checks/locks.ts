import { accessSync, constants } from "node:fs";
import { dirname, join } from "node:path";
import type { Context } from "@peaks/runtime-fs";
import { fileInfo, findLeftovers } from "@peaks/runtime-fs";
import { nameSome } from "@peaks/text";
import type { Finding, Result } from "../check.js";
import { RECONCILE } from "../check.js";

const LINGERS_AFTER_MS = 10 * 60_000;

function canBeRemoved(path: string): boolean {
  try {
    accessSync(dirname(path), constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** The next command that needs a dead lock clears it. So one fails only if it lingers, or is stuck. */
export function checkLocks({ root, now }: Context): Result {
  const dead = findLeftovers(root);
  const findings: Finding[] = dead
    .filter((path) => !canBeRemoved(join(root, path)))
    .map((path) => ({ message: `The dead ${path} is stuck. Make its folder writable.` }));
  const lingers = (path: string): boolean =>
    path.endsWith(".lock") &&
    now().getTime() - (fileInfo(root, path)?.mtimeMs ?? Infinity) > LINGERS_AFTER_MS;
  const message = `A killed process left ${nameSome(dead)}.`;
  if (dead.length > 0)
    findings.push({ warning: !dead.some(lingers) || undefined, message, fix: RECONCILE });
  return { fine: "No dead lock", findings };
}
