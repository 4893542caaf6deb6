import { accessSync, constants } from "node:fs";
import { dirname, join } from "node:path";
import { deadRecords } from "@peaks/playwright-pool";
import { type Context, fileInfo, findLeftovers } from "@peaks/runtime-fs";
import { boundSession, listSessions, olderLayout } from "@peaks/session";
import { action, nameSome } from "@peaks/text";
import type { Examined, Symptom } from "./diagnose.js";

const RECONCILE = action("peaks workspace reconcile", "--apply");
const LINGERS_AFTER_MS = 10 * 60_000;

export function checkBinding({ root }: Context): Examined {
  const bound = boundSession(root);
  const sessions = listSessions(root);
  if (bound && sessions.some(({ id }) => id === bound.id))
    return { fine: `Bound to ${bound.id}`, symptoms: [] };
  if (bound) return { message: `The bound session ${bound.id} is gone.`, fix: RECONCILE };
  if (sessions.length > 0)
    return { warning: true, message: "None of the sessions is bound.", fix: RECONCILE };
  return { warning: true, message: "There is no session yet. `peaks start` makes one." };
}

export function checkLayout({ root }: Context): Examined {
  const paths = olderLayout(root).map(({ from }) => from);
  const symptom = { message: `In an older layout: ${nameSome(paths)}.`, fix: RECONCILE };
  return { fine: "Nothing is in an older layout", symptoms: paths.length > 0 ? [symptom] : [] };
}

export function checkPlaywright(ctx: Context): Examined {
  const symptoms = deadRecords(ctx).map(({ path, command }) => ({
    message: `${path} names a server that is gone.`,
    fix: command,
  }));
  return { fine: "No record of a dead server", symptoms };
}

function canBeRemoved(path: string): boolean {
  try {
    accessSync(dirname(path), constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** The next command that needs a dead lock clears it. So one fails only if it lingers, or is stuck. */
export function checkLocks({ root, now }: Context): Examined {
  const dead = findLeftovers(root);
  const symptoms: Symptom[] = dead
    .filter((path) => !canBeRemoved(join(root, path)))
    .map((path) => ({ message: `The dead ${path} is stuck. Make its folder writable.` }));
  const lingers = (path: string): boolean =>
    path.endsWith(".lock") &&
    now().getTime() - (fileInfo(root, path)?.mtimeMs ?? Infinity) > LINGERS_AFTER_MS;
  const message = `A killed process left ${nameSome(dead)}.`;
  if (dead.length > 0)
    symptoms.push({ warning: !dead.some(lingers) || undefined, message, fix: RECONCILE });
  return { fine: "No dead lock", symptoms };
}
