import { listMemories } from "@peaks/memory";
import { listServers } from "@peaks/playwright-pool";
import { allRequests, readSummary } from "@peaks/requests";
import type { Context } from "@peaks/runtime-fs";
import { attempt, PeaksError } from "@peaks/runtime-fs";
import { checkpointsOf, listSessions, readPresenceFile, readRecord } from "@peaks/session";
import { sprintSummary } from "@peaks/sprint";
import { readGroups } from "@peaks/work";
import type { Finding, Result } from "../check.js";
import { findingOf } from "../check.js";

function faultOf(read: () => unknown): PeaksError[] {
  const result = attempt(read);
  return result instanceof PeaksError ? [result] : [];
}

function sessionFaults(root: string): (PeaksError | string)[] {
  const named: string[] = [];
  const sessions = listSessions(root);
  const requests = allRequests(root, sessions, (path) => named.push(`${path} has no valid id.`));
  for (const session of sessions) Array.from(checkpointsOf(root, session, named));
  return [
    ...faultOf(() => readPresenceFile(root)),
    ...sessions.flatMap((session) => faultOf(() => readRecord(root, session))),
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
export async function checkFiles(ctx: Context): Promise<Result> {
  const findings: Finding[] = [
    ...sessionFaults(ctx.root),
    ...(listServers(ctx).warnings ?? []),
    ...sprintFaults(ctx),
    ...(await groupFaults(ctx.root)),
  ].map(findingOf);
  // Memory is read around its faults, so they only warn.
  const { warnings = [] } = listMemories(ctx, { budget: 0 });
  findings.push(...warnings.map((message): Finding => ({ message, warning: true })));
  return { fine: "No damaged file", findings };
}
