import { deadRecords } from "@peaks/playwright-pool";
import type { Context } from "@peaks/runtime-fs";
import { boundSession, listSessions, olderLayout } from "@peaks/session";
import { nameSome } from "@peaks/text";
import type { Finding, Result } from "../check.js";
import { RECONCILE } from "../check.js";

function bindingFinding(root: string): Finding | string {
  const bound = boundSession(root);
  const sessions = listSessions(root);
  if (bound && sessions.some(({ id }) => id === bound.id)) return `Bound to ${bound.id}`;
  if (bound) return { message: `The bound session ${bound.id} is gone.`, fix: RECONCILE };
  if (sessions.length > 0)
    return { warning: true, message: "None of the sessions is bound.", fix: RECONCILE };
  return { warning: true, message: "There is no session yet. `peaks start` makes one." };
}

export function checkBinding({ root }: Context): Result {
  const found = bindingFinding(root);
  return typeof found === "string"
    ? { fine: found, findings: [] }
    : { fine: "", findings: [found] };
}

export function checkLayout({ root }: Context): Result {
  const paths = olderLayout(root).map(({ from }) => from);
  const finding = { message: `In an older layout: ${nameSome(paths)}.`, fix: RECONCILE };
  return { fine: "Nothing is in an older layout", findings: paths.length > 0 ? [finding] : [] };
}

export function checkPlaywright(ctx: Context): Result {
  const findings = deadRecords(ctx).map(({ path, command }) => ({
    message: `${path} names a server that is gone.`,
    fix: command,
  }));
  return { fine: "No record of a dead server", findings };
}
