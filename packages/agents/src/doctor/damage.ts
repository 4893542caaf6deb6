import { listMemories } from "@peaks/memory";
import { listServers } from "@peaks/playwright-pool";
import { allRequests, readSummary } from "@peaks/requests";
import { attempt, type Context, PeaksError } from "@peaks/runtime-fs";
import { checkpointsOf, listSessions, readPresenceFile, readRecord } from "@peaks/session";
import { sprintSummary } from "@peaks/sprint";
import { readGroups } from "@peaks/work";
import { type Examined, type Symptom, symptomOf } from "./diagnose.js";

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

/** Reads each file with the reader that its commands use. */
export async function checkFiles(ctx: Context): Promise<Examined> {
  const sprint = sprintSummary(ctx);
  const groups = await readGroups(ctx.root);
  const symptoms: Symptom[] = [
    ...sessionFaults(ctx.root),
    ...(listServers(ctx).warnings ?? []),
    ...(sprint?.data.coherence === null ? (sprint.warnings ?? []) : []),
    ...groups.flatMap((group) => [group, ...group.wds]).flatMap(({ damage }) => damage ?? []),
  ].map(symptomOf);
  // Memory is read around its faults, so they only warn.
  const { warnings = [] } = listMemories(ctx, { budget: 0 });
  symptoms.push(...warnings.map((message): Symptom => ({ message, warning: true })));
  return { fine: "No damaged file", symptoms };
}
