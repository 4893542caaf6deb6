import { accessSync, constants, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import {
  type Context,
  exists,
  isAbandoned,
  isTempFile,
  nameSome,
  rootMarkers,
} from "@peaks/runtime-fs";
import type { Finding, Result } from "../check.js";

/** Locks and unfinished writes. Browser profiles are large and have locks of their own. */
function leftoversIn(root: string, folder: string): string[] {
  if (!exists(root, folder) || folder.endsWith("/playwright-userdata")) return [];
  return readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = `${folder}/${entry.name}`;
    if (!entry.isDirectory()) return isTempFile(entry.name) ? path : [];
    return entry.name.endsWith(".lock") ? path : leftoversIn(root, path);
  });
}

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
  const dead = rootMarkers
    .flatMap((folder) => leftoversIn(root, folder))
    .filter((path) => isAbandoned(join(root, path)));
  const findings: Finding[] = dead
    .filter((path) => !canBeRemoved(join(root, path)))
    .map((path) => ({ message: `The dead ${path} is stuck. Make its folder writable.` }));
  const message = `A killed process left ${nameSome(dead)}. They block nothing, and may be deleted.`;
  if (dead.length > 0) findings.push({ warning: true, message });
  return { fine: "No dead lock", findings };
}
