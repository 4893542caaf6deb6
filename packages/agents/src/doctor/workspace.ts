import { accessSync, constants } from "node:fs";
import { dirname, join } from "node:path";
import { listMemories } from "@peaks/memory";
import { deadRecords, listServers } from "@peaks/playwright-pool";
import { allRequests, readSummary } from "@peaks/requests";
import type { Context } from "@peaks/runtime-fs";
import { attempt, fileInfo, findLeftovers, PeaksError } from "@peaks/runtime-fs";
import {
  boundSession,
  checkpointsOf,
  listSessions,
  olderLayout,
  readPresenceFile,
  readRecord,
} from "@peaks/session";
import { sprintSummary } from "@peaks/sprint";
import { nameSome } from "@peaks/text";
import { readGroups } from "@peaks/work";
import type { Examined, Symptom } from "./diagnose.js";
import { symptomOf } from "./diagnose.js";

const RECONCILE = "peaks workspace reconcile --apply";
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

function sessionFaults(root: string): (PeaksError | string)[] {
  const named: string[] = [];
  const sessions = listSessions(root);
  const requests = allRequests(root, sessions, (path) => named.push(`${path} has no valid id.`));
  for (const session of sessions) Array.from(checkpointsOf(root, session, named));
  const records = [
    attempt(() => readPresenceFile(root)),
    ...sessions.map((session) => attempt(() => readRecord(root, session))),
  ];
  return [
    ...records.filter((record) => record instanceof PeaksError),
    ...requests
      .map((ref) => readSummary(root, ref))
      .flatMap(({ damage, blemishes }) => [...damage, ...blemishes]),
    ...named,
  ];
}

function sprintFaults(ctx: Context): string[] {
  const sprint = sprintSummary(ctx);
  return sprint?.data.coherence === null ? (sprint.warnings ?? []) : [];
}

async function groupFaults(root: string): Promise<PeaksError[]> {
  const groups = await readGroups(root);
  return groups.flatMap((group) => [group, ...group.wds]).flatMap(({ damage }) => damage ?? []);
}

/** Reads each file with the reader that its commands use. */
export async function checkFiles(ctx: Context): Promise<Examined> {
  const symptoms: Symptom[] = [
    ...sessionFaults(ctx.root),
    ...(listServers(ctx).warnings ?? []),
    ...sprintFaults(ctx),
    ...(await groupFaults(ctx.root)),
  ].map(symptomOf);
  // Memory is read around its faults, so they only warn.
  const { warnings = [] } = listMemories(ctx, { budget: 0 });
  symptoms.push(...warnings.map((message): Symptom => ({ message, warning: true })));
  return { fine: "No damaged file", symptoms };
}
