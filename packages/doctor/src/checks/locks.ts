import { accessSync, constants } from "node:fs";
import { dirname, join } from "node:path";
import { type Context, findLeftovers, nameSome } from "@peaks/runtime-fs";
import type { Finding, Result } from "../check.js";

function canBeRemoved(path: string): boolean {
  try {
    accessSync(dirname(path), constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** What a killed process left clears itself, so it fails only where it cannot. */
export function checkLocks({ root }: Context): Result {
  const dead = findLeftovers(root);
  const findings: Finding[] = dead
    .filter((path) => !canBeRemoved(join(root, path)))
    .map((path) => ({ message: `The dead ${path} is stuck. Make its folder writable.` }));
  const message = `A killed process left ${nameSome(dead)}. They block nothing.`;
  const fix = "peaks workspace reconcile --apply";
  if (dead.length > 0) findings.push({ warning: true, message, fix });
  return { fine: "No dead lock", findings };
}
