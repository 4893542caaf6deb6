import * as session from "@peaks/session";
import { tidy } from "@peaks/workflow";
import { type CliContext, type HandlerOf, handler, type Reply, reply } from "../handler.js";

export const init: HandlerOf<typeof session.initWorkspace> = handler(
  session.initWorkspace,
  ({ sessionId, rotation }) => [
    sessionId,
    rotation && `  ${rotation.previousSessionId} is another window's, and stays as it is.`,
  ],
);

export const reconcile: HandlerOf<typeof tidy> = handler(tidy, (data) => {
  const changes = [
    ...data.moved.map(({ from, to }) => `  move ${from} to ${to}`),
    ...(data.repairedBinding ? [`  bind ${data.repairedBinding}`] : []),
    ...data.deleted.map((id) => `  delete the empty session ${id}`),
    ...data.droppedCopies.map((name) => `  delete the safety copy ${name}`),
  ];
  if (changes.length === 0) return ["Nothing to reconcile."];
  return [data.applied ? "Done:" : "Would do:", ...changes];
});

type InSession = { sessionId?: string };

function describe(presence: session.Presence | null): string {
  if (!presence) return "No skill is active.";
  const { skill, mode, gate } = presence;
  return [skill, mode && `mode ${mode}`, gate && `gate ${gate}`].filter(Boolean).join(", ");
}

export function showPresence(ctx: CliContext, args: InSession & { checkStale: boolean }): Reply {
  const staleness = session.checkPresence(ctx, args.sessionId);
  const { presence } = staleness;
  const data = { active: presence !== null, ...presence, ...(args.checkStale && staleness) };
  return reply({ data }, () => [describe(presence), data.stale && `stale: ${data.reason}`]);
}

export function checkStale(ctx: CliContext, { sessionId }: InSession): Reply {
  return reply({ data: session.checkPresence(ctx, sessionId) }, ({ stale, reason, presence }) => [
    stale ? `stale: ${reason}` : `current: ${describe(presence)}`,
  ]);
}

export const set: HandlerOf<typeof session.setPresence> = handler(
  session.setPresence,
  (presence) => [describe(presence)],
);

export async function clear(ctx: CliContext, { sessionId }: InSession): Promise<Reply> {
  return reply(await session.clearPresence(ctx, sessionId), () => [describe(null)]);
}

export const askToPause: HandlerOf<typeof session.shouldPause> = handler(
  session.shouldPause,
  ({ logLine }) => [logLine],
);
